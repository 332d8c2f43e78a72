"""What a format cannot express binds the layout, or is refused with the way out."""
import json
import plistlib
from xml.etree import ElementTree

import pytest

from project import noise
from stage import RECTANGLES, Stage, few_sprites, wedge

FORMATS = ["json-hash", "json-array", "phaser", "pixi", "libgdx", "spine", "cocos2d", "sparrow", "godot3", "godot4",
           "css"]


def pack(project, *options, status=0):
    return project.pack(*options, "--no-daemon", status=status)


def messages(notes):
    return [note["message"] for note in notes]


@pytest.mark.parametrize("formats, reason", [("pixi,phaser", "phaser"), ("css", "css"), ("godot4", "godot4"),
                                             ("pixi,spine", "opposite")])
def test_rotation_is_turned_off_and_that_is_said_once(tmp_path, formats, reason):
    stage = Stage(tmp_path, "art", "--format", formats, *RECTANGLES)
    assert stage.turned() == []
    assert sum(reason in message for message in messages(stage.report["warnings"])) == 1


@pytest.mark.parametrize("format", [name for name in FORMATS if name not in ("cocos2d", "godot3", "godot4")])
def test_meshes_are_refused_by_formats_that_draw_rectangles(project, format):
    project.write("wedge.png", wedge(60, 60, 1))
    [message] = messages(pack(project, "--format", format, "--mode", ["tight", "sliced"][len(format) % 2],
                              status=1)["errors"])
    assert format in message and "--mode rect" in message
    assert not list(project.out.glob("*.png"))


def test_formats_share_a_folder_and_keep_their_file_names(tmp_path):
    art = {**few_sprites(), "walk_1": noise(3, 4, 1), "walk_2": noise(3, 4, 2)}
    stage = Stage(tmp_path, "art", "--format", ",".join(FORMATS), art=art)

    def exports():
        return [file for file in stage.project.output_bytes().items() if file[0] not in ("art.atlas.json", "art-0.png")]
    together, alone = exports(), []
    for format in FORMATS:
        pack(stage.project, "--format", format)
        alone += exports()
    assert sorted(alone) == sorted(together)


def test_an_animation_larger_than_a_page_is_left_out_with_a_warning(project):
    for number in range(3):
        project.write(f"big_{number}.png", noise(40, 40, number))
        project.write(f"small_{number}.png", noise(8, 8, number))
    report = pack(project, "--format", "pixi", "--max-size", 64)
    sheets = [json.loads(path.read_text()) for path in project.out.glob("*.png.json")]
    assert sum(len(sheet["frames"]) for sheet in sheets) == 6
    assert [name for sheet in sheets for name in sheet["animations"]] == ["small"]
    assert any('"big"' in message and "--max-size" in message for message in messages(report["warnings"]))


def test_premultiplied_pages_bring_a_warning_where_they_would_look_wrong(tmp_path):
    stage = Stage(tmp_path, "art", "--format", "pixi,phaser,spine", art=few_sprites(), defaults={"premultiplied": True})
    assert [message.split()[0] for message in messages(stage.report["warnings"]) if "alpha" in message] == ["phaser"]


@pytest.mark.parametrize("format, names", [
    ("spine", ["b:c"]), ("libgdx", ["line\nbreak"]), ("libgdx", ["end "]), ("spine", ["\u3000"]),
    ("sparrow", ["bell\a"]), ("cocos2d", ["bell\a"]), ("phaser", ["__BASE"]), ("phaser", ["hasOwnProperty"]),
    ("pixi", ["__proto__"]), ("libgdx", ["walk_01", "walk_1"]), ("css", ["a b", "a-b"]),
    ("godot3", ["Hero", "hero"]), ("godot4", ["Été", "été"]), ("godot4", ["a", "a.tres/b"]),
])
def test_a_name_that_cannot_be_held_is_refused_by_name(project, format, names):
    for name in names:
        project.write(f"{name}.png", noise(4, 4))
    [error] = pack(project, "--format", format, status=1)["errors"]
    assert error["code"] == "bad_name" and format in error["message"]
    assert all(f'"{name}"' in error["message"] for name in names)


def test_control_characters_and_markup_stay_text(project):
    names = ["line\nbreak", "tab\tand\rreturn", "b:c", "]]> <!-- &amp;", "<style>", " edges "]
    for seed, name in enumerate(names):
        project.write(f"{name}.png", noise(4, 4, seed))
    pack(project, "--format", "json-hash,cocos2d,sparrow,css,godot4")
    assert list(json.loads((project.out / "art-0.hash.json").read_text())["frames"]) == sorted(names)
    assert list(plistlib.loads((project.out / "art-0.plist").read_bytes())["frames"]) == sorted(names)
    assert [element.get("name") for element in ElementTree.parse(project.out / "art-0.xml").getroot()] == sorted(names)
    css = (project.out / "art.css").read_text()
    assert len(css.splitlines()) == 1 + len(names) and "<" not in css
    files = [path.name for path in (project.out / "art.godot4").iterdir()]
    assert len(files) == len(names) and not set("".join(files)) & set('\n\t\r:<>')
