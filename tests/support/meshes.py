"""Generated meshes, a glTF reader that shares nothing with the product, and the outside checkers."""
import base64
import functools
import importlib.machinery
import importlib.util
import io
import json
import struct
import subprocess
import urllib.parse
from pathlib import Path

import numpy as np
from PIL import Image

from project import ROOT, TIMEOUT

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


@functools.cache
def checker():
    loader = importlib.machinery.SourceFileLoader("check_uv", str(ROOT / "tests/tools/check-uv"))
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader(loader.name, loader))
    exec(loader.source_to_code(loader.get_data(loader.path), loader.path), module.__dict__)
    return module


def check(before, after, size, margin):
    result = subprocess.run([ROOT / "tests/tools/check-uv", before, after, str(size), str(margin)],
                            capture_output=True, text=True, timeout=TIMEOUT)
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


def validate(*paths):
    """Khronos's validator must find no error."""
    result = subprocess.run(["node", ROOT / "tests/tools/validate-gltf.mjs", *paths], capture_output=True, text=True,
                            timeout=TIMEOUT)
    assert result.returncode == 0, result.stdout + result.stderr


def turn(angle):
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def patch(outline, at=(0.5, 0.5), scale=0.1, angle=0.0, z=0.0, mirrored=False):
    """A flat fan that faces +z, as one island: `outline` in the world, and turned, scaled and moved in UV."""
    points = np.vstack([[0, 0], outline])
    count = len(outline)
    to_uv = np.diag([-1 if mirrored else 1, -1]) @ turn(angle) * scale
    along_u = np.linalg.inv(to_uv)[0] * scale
    return {"POSITION": np.column_stack([points, np.full(count + 1, z)]), "TEXCOORD_0": points @ to_uv + at,
            "NORMAL": np.tile([0, 0, 1.0], (count + 1, 1)),
            "TANGENT": np.tile([*along_u, 0, -1 if mirrored else 1], (count + 1, 1)),
            "indices": np.array([[0, 1 + i, 1 + (i + 1) % count] for i in range(count)]).ravel()}


def rectangle(width, height):
    return np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [width / 2, height / 2]


def star(random, radius=1.0):
    """An uneven outline, often concave and often long."""
    count = random.integers(5, 14)
    angles = (np.arange(count) + random.uniform(0, 0.7, count)) * 2 * np.pi / count
    points = np.column_stack([np.cos(angles), np.sin(angles)]) * random.uniform(0.55, 1, (count, 1))
    return points * [radius, radius * random.uniform(0.25, 1)]


def joined(*patches):
    starts = np.cumsum([0] + [len(p["POSITION"]) for p in patches])
    return {key: np.concatenate([p[key] + (start if key == "indices" else 0) for p, start in zip(patches, starts)])
            for key in patches[0]}


def islands(count, seed=0):
    """Of many sizes and densities, and overlapping in UV."""
    random = np.random.default_rng(seed)
    return joined(*(patch(star(random, (n + 2) ** -0.5), random.uniform(0.3, 0.7, 2), random.uniform(0.15, 0.4),
                          random.uniform(0, 7), z=n, mirrored=n % 3 == 2) for n in range(count)))


def scattered(count, seed=0):
    return Gltf().with_mesh(islands(count, seed))


def png(texels):
    file = io.BytesIO()
    Image.fromarray(texels).save(file, "PNG")
    return file.getvalue()


class Gltf:
    """One buffer and its JSON."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary, self.path = b"", None

    def add(self, name, item):
        self.json.setdefault(name, []).append(item)
        return len(self.json[name]) - 1

    def view(self, data, **more):
        number = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **more})
        self.binary += data + bytes(-len(data) % 4)
        return number

    def accessor(self, values, kind=5126, target=VERTICES, **more):
        values = np.asarray(values).astype(TYPES[kind]).reshape(len(values), -1)
        if "bufferView" not in more:
            more["bufferView"] = self.view(values.tobytes(), **({"target": target} if target else {}))
        return self.add("accessors", {"componentType": kind, "count": len(values), "type": SHAPES[values.shape[1]],
                                      "min": values.min(0).tolist(), "max": values.max(0).tolist(), **more})

    def primitive(self, arrays, **more):
        attributes = {name: self.accessor(values) for name, values in arrays.items() if name != "indices"}
        indices = {"indices": self.accessor(arrays["indices"], 5125, INDICES)} if "indices" in arrays else {}
        return {"attributes": attributes, **indices, **more}

    def node(self, **node):
        self.json["scenes"][0]["nodes"].append(self.add("nodes", node))
        return node

    def mesh(self, *primitives, **node):
        self.node(mesh=self.add("meshes", {"primitives": list(primitives)}), **node)
        return self

    def with_mesh(self, arrays, material=None, **node):
        more = {"material": self.add("materials", material)} if material else {}
        return self.mesh(self.primitive(arrays, **more), **node)

    def texture(self, texels=None, uri=None, sampler=None):
        image = {"uri": uri} if uri else {"bufferView": self.view(png(texels)), "mimeType": "image/png"}
        more = {"sampler": self.add("samplers", sampler)} if sampler else {}
        return {"index": self.add("textures", {"source": self.add("images", image), **more})}

    def save(self, path, uri=None):
        """A .gltf holds its buffer unless `uri` names a file for it."""
        self.path, self.json["buffers"] = Path(path), [{"byteLength": len(self.binary)}]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self.path.suffix == ".glb":
            text = json.dumps(self.json).encode()
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
            self.path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body + self.binary)) + body + self.binary)
            return self.path
        if uri:
            (self.path.parent / urllib.parse.unquote(uri)).write_bytes(self.binary)
        self.json["buffers"][0]["uri"] = uri or "data:application/octet-stream;base64," + base64.b64encode(
            self.binary).decode()
        self.path.write_text(json.dumps(self.json, indent=1))
        return self.path

    @classmethod
    def load(cls, path):
        gltf, data = cls(), Path(path).read_bytes()
        gltf.path = Path(path)
        if data.startswith(b"glTF"):
            length = struct.unpack_from("<I", data, 12)[0]
            gltf.json, gltf.binary = json.loads(data[20:20 + length]), data[28 + length:]
        else:
            gltf.json = json.loads(data)
            gltf.binary = gltf.fetch(gltf.json["buffers"][0]["uri"])
        return gltf

    def fetch(self, uri):
        if uri.startswith("data:"):
            return base64.b64decode(uri.split(",")[1])
        return (self.path.parent / urllib.parse.unquote(uri)).read_bytes()

    def read(self, number):
        """A dense accessor's values, as floats."""
        spec = self.json["accessors"][number]
        view, kind = self.json["bufferViews"][spec["bufferView"]], np.dtype(TYPES[spec["componentType"]])
        width = next(width for width, shape in SHAPES.items() if shape == spec["type"])
        values = np.ndarray((spec["count"], width), kind, self.binary, view["byteOffset"] + spec.get("byteOffset", 0),
                            (view.get("byteStride", width * kind.itemsize), kind.itemsize))
        return values / (np.iinfo(kind).max if spec.get("normalized") else 1.0)

    def primitives(self):
        return [primitive for mesh in self.json["meshes"] for primitive in mesh["primitives"]]

    def corners(self, name="TEXCOORD_0", primitive=0, target=None):
        """An attribute at the three corners of each triangle."""
        spec = self.primitives()[primitive]
        values = self.read((spec["attributes"] if target is None else spec["targets"][target])[name]).astype(float)
        return values[self.read(spec["indices"]).astype(int).reshape(-1, 3)]

    def sample(self, info, uvs):
        """What a material's texture slot shows at the UVs."""
        spec = self.json["images"][self.json["textures"][info["index"]]["source"]]
        view = self.json["bufferViews"][spec.get("bufferView", 0)]
        data = self.fetch(spec["uri"]) if "uri" in spec else self.binary[view["byteOffset"]:][:view["byteLength"]]
        moved = info.get("extensions", {}).get("KHR_texture_transform", {})
        return sample(io.BytesIO(data),
                      uvs * moved.get("scale", 1) @ turn(-moved.get("rotation", 0)) + moved.get("offset", 0))


def sample(file, uvs):
    """Bilinear and repeating, with v down."""
    texels = np.asarray(Image.open(file).convert("RGBA")).astype(float)
    at = uvs * texels.shape[1::-1] - 0.5
    corner = np.floor(at).astype(int)
    return sum(texels[(corner[..., 1] + y) % texels.shape[0], (corner[..., 0] + x) % texels.shape[1]]
               * np.prod(1 - np.abs(at - corner - [x, y]), -1)[..., None] for x in (0, 1) for y in (0, 1))
