"""atlasd.yaml."""
import numpy as np
import pytest

from project import blob, box, noise, read_image

CONFIG = """\
policy: tight
defaults:
  padding: 3
rules:
  - match: "**"
    tag: Décor
  - match: "ui/**"
    tag: "[RECT]UI"
    filter: point
    pivot: [0, 1]
"""


@pytest.fixture
def art(project):
    project.write("tree.png", blob(30, 40))
    project.write("ui/ok.png", blob(20, 20, 1))
    project.write("atlasd.yaml", CONFIG)
    return project


def test_rules_give_tags_and_settings_and_flags_win(art):
    assert [atlas["name"] for atlas in art.pack()["atlases"]] == ["Décor", "UI"]
    settings, sprite = art.manifest("UI")["settings"], art.sprites("UI")["ui/ok"]
    assert (settings["padding"], settings["filter"], sprite["mode"], sprite["pivot"]) == (3, "point", "rect", [0, 1])
    assert art.sprites("Décor")["tree"]["mode"] == "tight"
    art.check()
    art.pack("--padding", 5)
    assert art.manifest("UI")["settings"]["padding"] == 5


@pytest.mark.parametrize("defaults, flags, expected", [
    ("", "--texture-format bc3", {"compression_quality": 50}),
    ("compression_quality: 90", "--texture-format bc3", {"compression_quality": 90}),
    ("format: bc3", "--texture-format rgba32", {"compression_quality": 0}),
    ("format: etc1, alpha_split: true", "--texture-format bc3", {"alpha_split": False}),
    ("alpha_split: true", "--texture-format etc1", {"alpha_split": True}),
    ("aniso: 4", "--set mipmaps=true", {"padding": 8, "aniso": 4}),
    ("padding: 3", "--set mipmaps=true", {"padding": 3}),
])
def test_what_follows_from_a_setting_also_follows_from_its_flag(project, defaults, flags, expected):
    project.write("a.png", noise(8, 8))
    project.write("atlasd.yaml", f"defaults: {{{defaults}}}")
    project.pack("--no-daemon", *flags.split())
    assert expected.items() <= project.manifest()["settings"].items()


def test_output_formats_and_scales_come_from_the_file(project):
    project.write("a.png", noise(8, 8))
    project.write("atlasd.yaml", "output: build\\atlases\nformats: [pixi]\nscales: [1, 0.5]\n")
    assert [atlas["name"] for atlas in project.json("pack")["atlases"]] == ["art", "art@0.5x"]
    project.out = project.root / "build/atlases"
    assert project.manifest()["files"]


@pytest.mark.parametrize("space, mean", [("srgb", 188), ("linear", 100)])
def test_resizing_follows_the_colour_space(project, space, mean):
    texels = box(2, 2, (0, 0, 0, 255))
    texels[0, :, :3] = 255 if space == "srgb" else 200
    project.write("a.png", texels)
    project.write("atlasd.yaml", f"defaults: {{max_texture_size: 1, color_space: {space}}}")
    project.pack("--no-daemon")
    assert project.page().tolist() == [[[mean, mean, mean, 255]]]


def test_the_file_saved_in_other_ways_gives_the_same_atlases(art):
    art.pack()
    expected = art.output_bytes()
    reordered = ("rules:\n- {tag: Décor, match: '**'}\n- pivot:\n    - 0\n    - 1.0\n  filter: Point\n"
                 "  tag: '[RECT]UI'\n  match: ui\\**\ndefaults: {padding: '3'} # texels\npolicy: Tight")
    for saved in [CONFIG.replace("\n", "\r\n"), "\ufeff" + CONFIG, CONFIG.encode("utf-16"), reordered,
                  CONFIG.replace(": ", " :\t").replace("\n", "  \n\n"), "---\n" + CONFIG]:
        art.write("atlasd.yaml", saved)
        assert art.pack()["work"]["files_written"] == 0
        assert art.output_bytes() == expected


@pytest.mark.parametrize("old, new, message", [
    ("tight", "tigth", "atlasd.yaml:1: error: the policy is default, tight, tight-rotate or a .lua file"),
    ("filter", "fitler", 'atlasd.yaml:9: error: unknown key "fitler"; did you mean "filter"?'),
    ('"[RECT]UI"', "[TIGHT]UI", "atlasd.yaml:8: error: a value that starts with [ needs quotes"),
    ("  padding: 3", "<<<<<<< HEAD\n  padding: 3\n=======\n>>>>>>> art", "atlasd.yaml:3: error: the file has merge"),
])
def test_a_mistake_names_file_line_and_fix_and_loses_nothing(art, old, new, message):
    art.pack()
    expected = art.output_bytes()
    art.write("atlasd.yaml", CONFIG.replace(old, new))
    result = art.run("pack", "-o", art.out)
    assert result.returncode == 1 and message in result.stderr
    assert art.output_bytes() == expected


def test_a_rule_that_matches_nothing_is_warned_of(art):
    art.write("atlasd.yaml", CONFIG.replace("ui/", "gui/"))
    [warning] = art.pack()["warnings"]
    assert (warning["path"], warning["line"], "gui/**" in warning["message"]) == ("atlasd.yaml", 7, True)


def test_a_grid_cuts_a_sheet_and_its_normal_map(project):
    normals = noise(24, 16, 1)
    project.write("run.png", noise(24, 16))
    project.write("run_n.png", normals)
    project.write("atlasd.yaml", "rules: [{match: run.png, grid: 8, secondary: {_NormalMap: _n}}]")
    project.pack()
    sprites = project.sprites()
    assert list(sprites) == [f"run/{cell}" for cell in range(6)] and sprites["run/4"]["source_rect"] == [8, 8, 8, 8]
    page = read_image(project.out / project.manifest()["pages"][0]["secondary"]["_NormalMap"]["image"])
    x, y = sprites["run/4"]["uvs"][:2]
    assert np.array_equal(page[y:y + 8, x:x + 8], normals[8:, 8:16])
    project.check(partial=True)


def test_two_files_of_one_name_are_an_error_until_one_is_excluded(project):
    project.write("hero.png", noise(8, 8))
    project.write("hero.tga", noise(8, 8, 1))
    [error] = project.pack(status=1)["errors"]
    assert "hero.png and hero.tga" in error["message"]
    project.write("atlasd.yaml", 'rules: [{match: "*.tga", exclude: true}]')
    project.pack()
    assert project.sprites()["hero"]["source"] == "hero.png"
