"""Page sizes, limits and names, through the command."""
import os

import numpy as np
import pytest

from project import blob, box, noise

ALGORITHMS = ["auto", "maxrects", "guillotine", "shelf", "quad"]


def page_sizes(project):
    return [(page["width"], page["height"]) for page in project.manifest()["pages"]]


def test_the_size_is_checked_after_trimming(project):
    texels = box(100, 100, (0, 0, 0, 0))
    texels[50:54, 60:64] = noise(4, 4)
    project.write("a.png", texels)
    project.pack("--max-size", "64")
    assert page_sizes(project) == [(4, 4)]


def test_a_sprite_as_large_as_the_page_fits(project):
    project.write("a.png", box(2048, 2048))
    project.pack()
    assert page_sizes(project) == [(2048, 2048)]


def test_each_sprite_larger_than_the_page_is_named_with_the_limit_and_the_remedy(project):
    project.write("wide.png", box(65, 4))
    project.write("tall.png", box(4, 70))
    report = project.pack("--max-size", "64", status=1)
    assert [error["path"] for error in report["errors"]] == ["tall.png", "wide.png"]
    assert all(word in report["errors"][1]["message"] for word in ["65 x 4", "64 x 64", "--max-size"])
    assert report["atlases"][0]["state"] == "failed" and not project.output_bytes()


def test_the_limit_that_is_named_is_the_one_that_powers_of_two_leave(project):
    project.write("a.png", noise(90, 90))
    error, = project.pack("--pot", "--max-size", "100", status=1)["errors"]
    assert "needs 90 x 90, but a power-of-two page is at most 64 x 64" in error["message"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_sprites_that_fit_only_when_turned_share_one_page(project, algorithm):
    for seed in range(4):
        project.write(f"{seed}.png", noise(260, 80, seed))
    project.write("atlasd.yaml", "defaults: {max_width: 256, max_height: 1024}")
    project.pack("--rotate", "--algorithm", algorithm)
    assert project.check()["pages"] == 1


@pytest.mark.parametrize("options, size", [(["--pot"], (64, 8)), (["--square"], (33, 33)),
                                           (["--pot", "--square"], (64, 64))])
def test_pot_and_square_give_the_least_such_size(project, options, size):
    project.write("a.png", noise(33, 5))
    project.pack(*options)
    assert page_sizes(project) == [size]


def test_a_nine_slice_is_never_trimmed_turned_or_tight(project):
    project.write("panel.png", blob(40, 12))
    for seed in range(5):
        project.write(f"tall{seed}.png", noise(10, 40, seed))
    project.write("atlasd.yaml", "rules: [{match: panel.png, border: [1, 2, 3, 4]}]")
    project.pack("--rotate", "--mode", "tight")
    project.check()
    panel = project.sprites()["panel"]
    assert (panel["mode"], panel["border"], panel["vertices"]) == ("rect", [1, 2, 3, 4], [0, 0, 40, 0, 40, 12, 0, 12])
    assert (np.reshape(panel["uvs"], (4, 2)) - panel["uvs"][:2]).ravel().tolist() == panel["vertices"]


def test_an_animation_stays_on_one_page_for_pixi_also_through_edits(project):
    def pages_of(name):
        return {sprite["page"] for key, sprite in project.sprites().items() if key.startswith(name)}

    for seed in range(36):
        project.write(f"{['walk', 'run', 'jump'][seed % 3]}_{seed // 3 + 1:02}.png", noise(14 + seed % 7, 18, seed))
    options = ["--format", "pixi", "--max-size", "100"]
    assert project.pack(*options)["atlases"][0]["pages"] > 1
    for seed in range(3):
        project.write(f"walk_{13 + seed}.png", noise(25, 25, seed))
        project.pack(*options)
        assert [len(pages_of(name)) for name in ["walk", "run", "jump"]] == [1, 1, 1]
    project.check()


def test_an_animation_larger_than_a_page_is_split_with_a_warning(project):
    for seed in range(6):
        project.write(f"walk_{seed}.png", noise(30, 30, seed))
    assert "walk" in project.pack("--format", "pixi", "--max-size", "64")["warnings"][0]["message"]
    assert project.check()["pages"] == 2
    project.write("walk_0.png", noise(30, 30, 9))
    work = project.pack("--format", "pixi", "--max-size", "64")["work"]
    assert (work["decoded"], work["moved"]) == (1, 1)


@pytest.mark.parametrize("mode", ["tight", "sliced"])
def test_a_format_without_meshes_is_an_error_that_names_the_way_out(project, mode):
    project.write("a.png", blob(30, 30))
    error = project.pack("--mode", mode, "--format", "pixi", status=1)["errors"][0]
    assert "pixi" in error["message"] and "--mode rect" in error["message"]
    assert not project.output_bytes()


@pytest.mark.parametrize("mode", ["rect", "tight", "sliced"])
def test_repack_gives_the_same_bytes_for_any_threads_file_order_and_cache(make_project, mode):
    results = []
    for jobs, order in [(1, 1), (5, -1)]:
        project = make_project(f"{jobs}/art")
        for seed in range(24)[::order]:
            project.write(f"{seed % 3}/{seed}.png", blob(20 + seed % 8 * 9, 60, seed % 20))
            if jobs == 5 and seed % 8 == 0:
                project.pack("--mode", mode, "--rotate", "--max-size", "128")
        project.repack("--mode", mode, "--rotate", "--max-size", "128", "--jobs", jobs)
        results.append(project.output_bytes())
    assert results[0] == results[1]


def test_names_come_through_whole(project):
    names = ["a/1", "b/1", "HERO", "it's \"a\" <b> & c", "勇者", "dots.in.name"]
    for seed, name in enumerate(names):
        project.write(name + (".PNG" if name == "HERO" else ".png"), noise(3, 3, seed))
    project.write(".hidden/x.png", noise(2, 2))
    project.pack()
    assert list(project.sprites()) == sorted(names)


def test_a_name_that_is_not_utf8_is_an_error(project):
    (project.root / os.fsdecode(b"caf\xe9.png")).write_bytes(project.write("a.png", noise(2, 2)).read_bytes())
    error = project.pack(status=1)["errors"][0]
    assert (error["code"], error["path"]) == ("bad_name", "caf?.png")


def test_any_tag_gives_distinct_files_inside_the_output_folder(project):
    tags = ["../x", "a/b", "Login", "login", "É", "é", "/tmp/y", "..", "con", "x" * 300]
    for number in range(len(tags)):
        project.write(f"{number}.png", noise(2, 2, number))
    project.write("atlasd.yaml", "rules:\n" + "".join(f"- {{match: {number}.png, tag: '{tag}'}}\n"
                                                      for number, tag in enumerate(tags)))
    assert sorted(atlas["name"] for atlas in project.pack()["atlases"]) == sorted(tags)
    assert project.check()["atlases"] == len(tags)
    assert len({path.name.lower() for path in project.out.iterdir()}) == 2 * len(tags)
    assert {path.name for path in project.root.parent.iterdir()} == {"art", "art-out", "art-cache"}


def test_links_are_followed_but_loops_and_special_files_do_not_hang_a_scan(project):
    project.write("real/a.png", noise(2, 2))
    (project.root / "real/up").symlink_to(project.root)
    (project.root / "alias").symlink_to("real")
    (project.root / "gone.png").symlink_to("nowhere")
    (project.root / "zero.png").symlink_to("/dev/zero")
    os.mkfifo(project.root / "pipe.png")
    report = project.pack()
    assert list(project.sprites()) == ["alias/a", "real/a"]
    assert [warning["path"] for warning in report["warnings"]] == ["gone.png"]


def test_an_empty_folder_says_that_there_is_nothing_to_pack(project):
    report = project.pack()
    assert report["atlases"] == [] and "nothing to pack" in report["warnings"][0]["message"]


def test_queries_answer_from_the_last_pack_also_after_a_restart(project):
    project.write("a.png", noise(4, 6))
    project.write("copy.png", noise(4, 6))
    project.pack()
    for sprite in ["a", "a.png", project.root / "a.png"]:
        answer = project.json("outline", sprite)
        assert (answer["atlas"], answer["page"], answer["duplicates"]) == ("art", 0, ["copy"])
        assert sorted(np.reshape(answer["outline"], (4, 2)).tolist()) == [[0, 0], [0, 6], [4, 0], [4, 6]]
        project.stop()
    assert project.run("outline", "missing").returncode == 1
