"""Packing and measuring: densities, weights, overflow, pages and stacks."""
import json
import socket

import msgpack
import numpy as np
import pytest

import meshes
from meshes import Gltf, joined, patch, rectangle, scattered
from project import TIMEOUT, atlasctl, read_image
from uv_tool import MARGIN, SIZE, near, warnings_of


def head_and_body():
    """Island 0 is the head."""
    return (Gltf().with_mesh(patch(rectangle(0.3, 0.2), scale=0.2), {"name": "Head"})
            .with_mesh(meshes.islands(8), {"name": "Body"}))


def squares(count, scale=0.1):
    return joined(*(patch(rectangle(1, 1), scale=scale, z=n) for n in range(count)))


@pytest.mark.parametrize("count, margin, options", [
    (1, 4, []), (12, 0, []), (30, 3, ["--effort", "normal"]), (300, 2, []), (20, 9, ["--turns", "quarter"]),
])
def test_islands_keep_their_shape_their_margin_and_one_density(uv, count, margin, options):
    report = uv.pack(scattered(count, seed=count), "--margin", margin, *options)
    checked = meshes.check(uv.folder / "in.glb", uv.folder / "out.glb", SIZE, margin)
    assert checked["islands"] == report["island_count"] == count
    assert checked["spread"] < 1e-4
    assert report["density"] == near(checked["density"])
    assert report["efficiency"] == near(checked["coverage"], 1e-3)
    assert report["efficiency"] < report["effective_efficiency"] <= 1
    assert (report["rescaled"], report["scale"], report["requested_density"]) == (False, 1, None)


def test_the_search_fills_the_page_and_more_effort_fills_more(uv):
    fast, normal = (uv.pack(scattered(30), "--margin", 1, "--effort", effort) for effort in ("fast", "normal"))
    assert normal["efficiency"] > max(fast["efficiency"], 0.68)


def test_node_transforms_count_towards_density(uv):
    gltf = Gltf().with_mesh(meshes.islands(3), scale=[2, 3, 1], rotation=[0, 0.6, 0, 0.8])
    gltf.with_mesh(meshes.islands(3, seed=1), matrix=[0, 2, 0, 0, 1, 0, 0, 0, 0, 0, 4, 0, 7, 8, 9, 1])
    gltf.json["scenes"][0]["nodes"] = [0, gltf.add("nodes", {"children": [1], "scale": [0.5, 2, 1]})]
    assert uv.pack(gltf)["density"] == near(uv.densities())


def test_a_fixed_density_that_only_just_fits_is_met_exactly(uv):
    side = SIZE // 2 - MARGIN
    report = uv.pack(Gltf().with_mesh(squares(4)), "--density", side, "--overflow", "refuse")
    assert (report["density"], report["effective_efficiency"]) == (side, 1)
    assert uv.densities() == near(side)


def test_a_long_strip_lies_on_the_diagonal(uv):
    strip = Gltf().with_mesh(patch(rectangle(10, 0.1), angle=0.3))
    assert uv.pack(strip)["density"] > 1.38 * (SIZE - MARGIN) / 10
    assert uv.pack(strip, "--turns", "quarter")["density"] < 1.05 * SIZE / 10


def test_without_turns_islands_only_move_and_scale(uv):
    gltf = scattered(6)
    uv.pack(gltf, "--turns", "none")
    before, after = (np.diff(g.corners(), axis=1) @ [1, 1j] for g in (gltf, uv.output()))
    assert np.abs(np.angle(after / before)).max() < 1e-4


@pytest.mark.parametrize("keep", ["keep", "0"])
def test_keep_holds_the_relative_scales(uv, keep):
    uv.pack(scattered(8), "--density", keep)
    ratios = uv.densities() / uv.densities("in.glb")
    assert ratios == near(ratios[0]) and np.ptp(uv.densities()) > 10


def test_reference_brings_all_to_the_density_of_the_whole(uv):
    gltf = Gltf().with_mesh(joined(patch(rectangle(1, 1), scale=0.1), patch(rectangle(2, 1), scale=0.25, z=1)))
    reference = SIZE * np.sqrt((0.1 ** 2 + 2 * 0.25 ** 2) / 3)
    report = uv.pack(gltf, "--density", "reference")
    assert uv.densities() == near(reference)
    assert report["reference_density"] == near(reference) and not report["rescaled"]


@pytest.mark.parametrize("density, rescaled", [(20, False), (2000, True)])
def test_a_material_at_four_times_the_density_measures_four_times(uv, density, rescaled):
    report = uv.pack(head_and_body(), "--density", density, "--override", f"Head={4 * density}")
    assert report["rescaled"] == rescaled == (report["scale"] < 1)
    assert uv.densities() == near(density * report["scale"] * np.array([4] + [1] * 8))
    head, body = uv.measure("out.glb")["materials"]
    assert (head["name"], head["mean_density"]) == ("Head", near(4 * body["mean_density"]))


def test_overrides_are_ratios_to_the_reference_under_auto(uv):
    reference = uv.measure(head_and_body())["reference_density"]
    report = uv.pack("in.glb", "--override", f"Head={4 * reference}", "--override", "Body=0")
    assert uv.densities() == near(report["density"] * np.array([4] + [1] * 8))


def test_an_override_of_zero_is_the_reference(uv):
    report = uv.pack(head_and_body(), "--density", 10, "--override", "Head=0")
    assert uv.densities() == near([report["reference_density"]] + [10] * 8)


def test_weights_multiply_islands_and_materials(uv):
    report = uv.pack(head_and_body(), "--density", 900, "--weight", "Body=0.5", "--weight", "2=3", "--weight", "0=2")
    assert report["rescaled"]
    assert uv.densities() == near(report["density"] * np.array([2, 0.5, 1.5] + [0.5] * 6))


@pytest.mark.parametrize("options, words", [
    (["--override", "Haed=2"], 'did you mean "Head"'), (["--weight", "9=2"], "from 0 to 8"),
    (["--weight", "1=0"], "weight of"), (["--weight", "1"], "ISLAND=N"), (["--density", "-3"], "density"),
    (["--density", "1,5"], "density"), (["--size", 20000], "16384"), (["--overflow", "tile"], '"tiles"'),
    (["--preview", "out.jpg"], ".png"),
])
def test_wrong_usage_names_the_remedy(uv, options, words):
    assert words in uv.refusal(head_and_body(), *options, status=2)["message"]


def test_overflow_scales_and_says_so_or_refuses(uv):
    error = uv.refusal(head_and_body(), "--density", 1000, "--overflow", "refuse")
    assert error["code"] == "does_not_fit" and "only at" in error["message"]
    result = uv.run("pack", "in.glb", "-o", "out.glb", "--density", 1000, "--size", 64)
    assert "Density 1000 did not fit" in result.stdout


def test_overflow_goes_on_to_udim_tiles(uv):
    report = uv.pack(Gltf().with_mesh(squares(12)), "--density", 200, "--overflow", "tiles")
    assert [page["tile"] for page in report["pages"]] == list(range(1001, 1013)) and not report["rescaled"]
    assert uv.densities() == near(200)
    corners = uv.output().corners().reshape(12, -1, 2)
    assert sorted(1001 + int(u) + 10 * int(1 - v) for u, v in corners[:, 0]) == list(range(1001, 1013))
    assert (np.abs(corners % 1 - 0.5) <= 0.5 - 1.99 / SIZE).all()
    assert "larger than a tile" in uv.refusal("in.glb", "--density", 300, "--overflow", "tiles")["message"]
    assert "100 tiles" in uv.refusal(Gltf().with_mesh(squares(101)), "--density", 200, "--overflow", "tiles")["message"]


def test_more_islands_than_the_margin_allows_are_refused(uv):
    assert uv.pack(Gltf().with_mesh(squares(9)), "--size", 15)["island_count"] == 9
    assert "holds 9" in uv.refusal(Gltf().with_mesh(squares(10)), "--size", 15)["message"]


def test_a_large_page_keeps_its_margin(uv):
    uv.pack(Gltf().with_mesh(squares(4)), "--size", 8192, "--margin", 6)
    boxes = uv.output().corners().reshape(4, -1, 2) * 8192
    low, high = boxes.min(1), boxes.max(1)
    assert low.min() >= 3 and high.max() <= 8189 and (high - low).min() > 4000
    assert all(max(*(low[a] - high[b]), *(low[b] - high[a])) >= 6 for a in range(4) for b in range(a))


def test_a_page_for_each_material_keeps_one_density(uv):
    gltf = Gltf().with_mesh(squares(1), {"name": "A"}).with_mesh(squares(4), {"name": "B"})
    report = uv.pack(gltf, "--page-per-material", "--effort", "normal", "--preview", "pages.png")
    assert [(page["materials"], page["island_count"]) for page in report["pages"]] == [(["A"], 1), (["B"], 4)]
    assert uv.densities() == near(report["density"]) and report["density"] == near(SIZE / 2 - MARGIN, 0.01)
    assert read_image(uv.folder / "pages.png").shape[:2] == (SIZE, 2 * SIZE)


def test_equal_islands_stack_and_others_do_not(uv):
    outline = meshes.star(np.random.default_rng(1))
    mirrored_copy = patch(outline, z=2)
    mirrored_copy["POSITION"] *= [-1, 1, 1]
    mirrored_copy["indices"] = mirrored_copy["indices"][::-1]
    gltf = Gltf().with_mesh(joined(patch(outline), patch(outline, (0.2, 0.7), 0.3, angle=2, z=1), mirrored_copy,
                                   patch(outline * 1.05, z=3), patch(outline, z=4, mirrored=True)))
    apart = uv.pack(gltf)
    stacked = uv.pack(gltf, "--stack")
    assert (apart["stacked"], stacked["stacked"]) == (0, 2) and stacked["density"] > 1.1 * apart["density"]
    points = np.sort(uv.output().corners().reshape(5, -1, 2), axis=1)
    assert np.abs(points[1:3] - points[0]).max() < 1e-5
    assert uv.densities() == near(stacked["density"])


def test_degenerate_islands_are_placed_and_reported(uv):
    point, line, flat = (patch(rectangle(1, 1), (5, 5), z=n) for n in (1, 2, 3))
    point["TEXCOORD_0"][:] = 7
    line["TEXCOORD_0"][:, 1] = -3
    flat["POSITION"][:, 1] = 0
    report = uv.pack(Gltf().with_mesh(joined(patch(rectangle(1, 1)), point, line, flat)))
    assert report["degenerate"] == [1, 2, 3] and "no density: 3" in warnings_of(report)
    assert report["spread"] == 0 and report["density"] > 150
    boxes = uv.output().corners().reshape(4, -1, 2) * SIZE
    assert boxes.min() >= 1.99 and boxes.max() <= SIZE - 1.99
    assert len({tuple(box[0]) for box in boxes}) == 4
    assert uv.pack(Gltf().with_mesh(joined(point, line)))["degenerate"] == [0, 1]


def test_measure_finds_the_worst_islands_and_sets_the_exit_status(uv):
    speck = patch(rectangle(0.001, 0.001), scale=0.7, z=9)
    gltf = Gltf().with_mesh(joined(squares(2, 0.2), patch(rectangle(1, 1), scale=0.1, z=5), speck), {"name": "Skin"})
    report = uv.measure(gltf)
    assert [island["density"] for island in report["islands"]] == near(uv.densities("in.glb"))
    assert (report["spread"], report["specks"]) == (near(0.6), 1)
    assert [island["island"] for island in report["materials"][0]["worst"]] == [2, 0, 1]
    assert uv.measure(gltf, "--max-spread", "0.61")["passed"]
    assert not uv.measure(gltf, "--max-spread", "59%", status=1)["passed"]
    result = uv.run("measure", "in.glb", "--max-spread", "0.1")
    assert result.returncode == 1 and "60.000%" in result.stderr and "Skin" in result.stdout


def test_the_preview_is_coloured_by_density(uv):
    gltf = Gltf().with_mesh(joined(patch(rectangle(4, 4), (0.25, 0.25), 0.1),
                                   patch(rectangle(1, 1), (0.75, 0.25), 0.03),
                                   patch(rectangle(0.3, 0.3), (0.25, 0.75), 0.3)))
    uv.measure(gltf, "--preview", "layout.png")
    picture = read_image(uv.folder / "layout.png")[SIZE // 4::SIZE // 2, SIZE // 4::SIZE // 2, :3]
    assert [picture[0, 0].argmax(), picture[0, 1].argmax(), picture[1, 0].argmax()] == [1, 2, 0]
    assert picture[1, 1].max() < 60


def test_the_result_is_the_same_for_any_thread_count(uv):
    gltf = Gltf()
    gltf.with_mesh(meshes.islands(15), {"normalTexture": gltf.texture(np.full((8, 8, 3), (90, 140, 240), np.uint8))})
    results = []
    for jobs in (1, 2, 7):
        report = uv.pack(gltf, "--effort", "normal", "--bake", "--jobs", jobs, "--cache", f"cache{jobs}")
        results.append((report["state"], (uv.folder / "out.glb").read_bytes()))
    assert results[0] == results[1] == results[2]


def test_the_layout_is_cached_by_content_and_options(uv):
    gltf, out = scattered(6), uv.folder / "out.glb"
    assert uv.pack(gltf)["state"] == "packed"
    first, written = out.read_bytes(), out.stat().st_ino
    assert (uv.pack(gltf)["state"], out.stat().st_ino) == ("cached", written)
    out.unlink()
    assert (uv.pack(gltf)["state"], out.read_bytes()) == ("cached", first)
    for options in (["--margin", 5], ["--weight", "1=2"], ["--stack"], ["--density", "keep"], ["--turns", "none"]):
        assert uv.pack(gltf, *options)["state"] == "packed"
    gltf.json["nodes"][0]["name"] = "renamed"
    assert (uv.pack(gltf)["state"], uv.output().json["nodes"][0]["name"]) == ("cached", "renamed")
    gltf.json["nodes"][0]["scale"] = [1, 2, 1]
    assert uv.pack(gltf)["state"] == "packed"


def test_a_stock_client_packs_with_progress_and_can_cancel(uv, project):
    mesh = str(uv.saved(head_and_body()))
    with socket.socket(socket.AF_UNIX) as link:
        link.settimeout(TIMEOUT)
        link.connect(json.loads(atlasctl("start", project.root, "--cache", project.cache, "--json").stdout)["socket"])
        messages = msgpack.Unpacker(link.makefile("rb", buffering=0))

        def send(number, method, **params):
            link.sendall(msgpack.packb([0, number, method, [params]]))

        def reply(number):
            return next(message[2:] for message in messages if message[:2] == [1, number])

        send(1, "subscribe", watch=False)
        send(2, "uv.pack", mesh=mesh, output=str(uv.folder / "out.glb"), size=SIZE, effort="fast", density=10,
             overrides={"Head": 40}, weights={"1": 2})
        error, report = reply(2)
        assert error is None and uv.densities() == near([40, 20] + [10] * 7)
        send(3, "uv.measure", mesh=report["output"], sise=SIZE)
        assert 'did you mean "size"' in reply(3)[0]["message"]

        send(4, "uv.pack", mesh=mesh, output=str(uv.folder / "slow.glb"), effort="best")
        next(message for message in messages if message[1] == "progress" and message[2][0]["stage"] == "pack")
        send(5, "cancel")
        assert reply(4)[0]["code"] == "cancelled" and not (uv.folder / "slow.glb").exists()
