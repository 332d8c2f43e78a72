"""`atlasctl uv` in a scratch folder, at a size and an effort that keep tests quick."""
import json

import numpy as np
import pytest

from meshes import Gltf, checker
from project import atlasctl

SIZE, MARGIN = 256, 4


class UvTool:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments):
        return atlasctl("uv", *arguments, "--no-daemon", cwd=self.folder)

    def json(self, *arguments, status=0):
        result = self.run(*arguments, "--json")
        assert result.returncode == status, result.stdout + result.stderr
        return json.loads(result.stdout)

    def saved(self, mesh):
        return mesh.save(self.folder / "in.glb") if isinstance(mesh, Gltf) else mesh

    def pack(self, mesh, *options, output="out.glb", status=0):
        return self.json("pack", self.saved(mesh), "-o", output, "--size", SIZE, "--effort", "fast", *options,
                         status=status)

    def refusal(self, mesh, *options, output="out.glb", status=1):
        before = sorted(self.folder.rglob("out*"))
        error, = self.pack(mesh, *options, output=output, status=status)["errors"]
        assert sorted(self.folder.rglob("out*")) == before
        return error

    def measure(self, mesh, *options, status=0):
        return self.json("measure", self.saved(mesh), "--size", SIZE, *options, status=status)

    def output(self, name="out.glb"):
        return Gltf.load(self.folder / name)

    def densities(self, name="out.glb"):
        """Of each island, worked out by the outside checker's functions, in the order of their first triangles."""
        positions, uvs, primitives = checker().read_triangles(self.folder / name)
        groups = sorted(checker().islands(positions, uvs, primitives), key=min)
        return np.array([SIZE * np.sqrt(checker().area(uvs[g]) / checker().area(positions[g])) for g in groups])


def near(value, tolerance=1e-4):
    return pytest.approx(value, rel=tolerance)


def warnings_of(report):
    return " ".join(warning["message"] for warning in report["warnings"])
