"""The methods that editors use: questions about the last pack, and laying out shapes of their own."""
import random

import numpy as np
import pytest

from project import blob, noise
from rpc import connect

TURNS = {"none": lambda m: m, "flip_horizontal": np.fliplr, "flip_vertical": np.flipud,
         "rotate_180": lambda m: np.rot90(m, 2), "transpose": np.transpose, "clockwise": lambda m: np.rot90(m, -1),
         "counterclockwise": np.rot90, "antitranspose": lambda m: np.rot90(m, 2).T}
FLIPS = {"none", "flip_horizontal", "flip_vertical", "rotate_180"}


def test_a_point_in_a_hollow_belongs_to_the_sprite_that_sits_there(project):
    ring = noise(60, 60)
    ring[6:-6, 6:-6] = 0
    project.write("ring.png", ring)
    project.write("core.png", noise(40, 40, 1))
    project.pack("--mode", "tight")
    client = connect(project)
    assert [client.call("sprite_at", atlas="art", page=0, x=x, y=30.5)["sprite"] for x in (2.5, 30.5, 99)] == [
        "ring", "core", None]
    assert len(client.call("outline", sprite="ring")["outline"]) == 2


@pytest.mark.parametrize("mode", ["rect", "tight", "sliced"])
def test_the_outline_is_the_render_mesh(project, mode):
    for seed in range(4):
        project.write(f"{seed}.png", blob(120, 90, seed))
    report = project.pack("--mode", mode, "--rotate")
    client, area = connect(project), 0
    for name, sprite in project.sprites().items():
        paths = [np.reshape(path, (-1, 2)) for path in client.call("outline", sprite=name)["outline"]]
        assert {tuple(point) for path in paths for point in path} == set(zip(sprite["uvs"][::2], sprite["uvs"][1::2]))
        signed = [np.cross(path, np.roll(path, -1, 0)).sum() / 2 for path in paths]
        area += abs(sum(signed)) if mode == "tight" else np.abs(signed).sum()
    assert area == pytest.approx(report["atlases"][0]["drawn_area"], abs=0.5)


def test_the_lists_agree_with_the_manifest(project):
    for seed in range(3):
        project.write(f"{seed}.png", noise(30, 30, seed))
    project.write("mine.lua", "")
    client = connect(project)
    assert client.call("atlases")["atlases"] == []
    project.pack("--max-size", "32")
    project.pack("--max-size", "32")
    atlas, = client.call("atlases")["atlases"]
    assert (atlas["state"], atlas["reason"]) == ("cached", "new atlas")
    assert atlas["settings"] == project.manifest()["settings"]
    assert [page["image"] for page in atlas["page_list"]] == [f"art-{page}.png" for page in range(3)]
    sprite, = client.call("sprites", atlas="art", page=1, meshes=True)["sprites"]
    listed = project.sprites()[sprite["name"]]
    assert all(sprite[key] == listed[key] for key in ["page", "vertices", "uvs", "triangles"])
    assert client.call("policies") == {"policies": ["default", "tight", "tight-rotate", "mine.lua"],
                                       "selected": "default"}
    assert client.error(client.send("sprites", atlas="other"))["code"] == "not_found"


def wedge(width, height):
    """A triangle as a shape, and the texels that it covers any of."""
    y, x = np.mgrid[:height, :width]
    return {"width": width, "height": height, "vertices": [0, 0, width, 0, 0, height], "triangles": [0, 1, 2]}, (
        x * height + y * width < width * height)


def random_shapes(seed):
    chance = random.Random(seed)
    sizes = [(chance.randint(1, 60), chance.randint(1, 60)) for _ in range(40)]
    return zip(*[wedge(*size) if chance.random() < 0.8 else ({"width": size[0], "height": size[1]},
                                                             np.ones(size[::-1], bool)) for size in sizes])


def assert_apart(result, masks, padding):
    pages = [np.zeros((page["height"] + padding, page["width"] + padding), int) for page in result["pages"]]
    for place, mask in zip(result["placements"], masks, strict=True):
        turned, page = TURNS[place["turn"]](mask), result["pages"][place["page"]]
        height, width = turned.shape
        assert 0 <= place["x"] <= page["width"] - width and 0 <= place["y"] <= page["height"] - height
        padded = np.any([np.pad(turned, ((y, padding - y), (x, padding - x)))
                         for y in range(padding + 1) for x in range(padding + 1)], 0)
        pages[place["page"]][place["y"]:, place["x"]:][:height + padding, :width + padding] += padded
    assert max(page.max() for page in pages) == 1


@pytest.mark.parametrize("options, allowed", [({}, {"none"}), ({"rotate": True}, set(TURNS)),
                                              ({"rotate": True, "turns": "flips"}, FLIPS),
                                              ({"rotate": True, "turns": "none"}, {"none"})])
@pytest.mark.parametrize("padding", [0, 3])
def test_supplied_shapes_keep_apart_and_to_the_clients_turns(project, options, allowed, padding):
    client = connect(project)
    shapes, masks = random_shapes(padding)
    result = client.call("layout", shapes=shapes, padding=padding, max_size=128, **options)
    assert_apart(result, masks, padding)
    used = {place["turn"] for place in result["placements"]}
    assert used <= allowed and (len(used) > 1) == (len(allowed) > 1)
    assert len(result["pages"]) > 1 and all(max(page.values()) <= 128 for page in result["pages"])
    assert client.call("layout", shapes=shapes, padding=padding, max_size=128, jobs=1, **options) == result


def test_supplied_meshes_interlock_and_a_shape_can_refuse_to_turn(project):
    client, shape = connect(project), wedge(50, 50)[0]
    options = {"rotate": True, "turns": "flips", "pot": True, "square": True}
    assert client.call("layout", shapes=[shape] * 2, **options)["pages"] == [{"width": 64, "height": 64}]
    upright = client.call("layout", shapes=[{**shape, "rotate": False}] * 2, **options)
    assert [place["turn"] for place in upright["placements"]] == ["none", "none"]
    assert client.call("layout", shapes=[]) == {"pages": [], "placements": []}


def test_bad_shapes_are_refused_by_number(project):
    client, good = connect(project), wedge(8, 8)[0]
    for change in [{"width": 0}, {"height": 2.5}, {"width": "8"}, {"width": 1 << 40}, {"vertices": [0, 0, 9, 0, 0, 8]},
                   {"vertices": [0, 0, 8]}, {"triangles": [0, 1]}, {"triangles": [0, 1, 3]}, {"triangles": [0, 1, -1]},
                   {"triangles": None}]:
        error = client.error(client.send("layout", shapes=[good, {**good, **change}]))
        assert error["code"] == "bad_request" and error["message"].startswith("shape 1: "), change
    error = client.error(client.send("layout", shapes=[good, {"width": 70, "height": 5}], max_size=64))
    assert error["code"] == "does_not_fit" and "shape 1" in error["message"]
    assert client.error(client.send("layout", shapes=[{"width": 16384, "height": 16384}] * 17))["code"] == "limit"
    assert client.error(client.send("layout"))["code"] == "bad_request"
    assert "padding" in client.error(client.send("layout", shapes=[], pading=1))["message"]
