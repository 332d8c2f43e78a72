"""Only what is dirty does work, and the report's counters prove it."""
import json
import os
import shutil

import pytest
from PIL import Image

from project import noise

RULES = "rules:\n- {match: 'hero/**', tag: Hero}\n- {match: 'ui/**', tag: UI}\n"


@pytest.fixture
def packed(project):
    for seed in range(6):
        project.write(f"hero/deep/{seed}.png", noise(10 + seed, 12, seed))
        project.write(f"ui/{seed}.png", noise(12, 10 + seed, seed + 10))
    project.write("atlasd.yaml", RULES)
    work = project.pack()["work"]
    assert (work["decoded"], work["policy_runs"], work["pages_written"]) == (12, 1, 2)
    return project


def states(report):
    return {atlas["name"]: atlas["state"] for atlas in report["atlases"]}


def stamps(folder):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.mark.parametrize("restart", [False, True])
def test_nothing_changed_does_nothing(packed, restart):
    before = stamps(packed.out)
    if restart:
        packed.stop()
    report = packed.pack()
    assert not any(report["work"].values())
    assert states(report) == {"Hero": "cached", "UI": "cached"} and stamps(packed.out) == before


@pytest.mark.parametrize("restart", [False, True])
def test_one_changed_sprite_is_one_decode_and_touches_only_its_atlas(packed, restart):
    before = stamps(packed.out)
    if restart:
        packed.stop()
    packed.write("hero/deep/2.png", noise(16, 16, 99))
    report = packed.pack()
    assert [report["work"][key] for key in ["decoded", "policy_runs", "moved", "pages_written"]] == [1, 0, 1, 1]
    assert states(report) == {"Hero": "patched", "UI": "cached"}
    assert report["atlases"][0]["reason"] == "hero/deep/2.png changed" and report["changed"] == ["hero/deep/2.png"]
    assert {name for name, stamp in stamps(packed.out).items() if stamp != before[name]} == {"Hero-0.png",
                                                                                             "Hero.atlas.json"}
    packed.check()


def test_a_same_size_rewrite_with_its_time_put_back_is_seen(packed):
    path = packed.root / "ui/0.png"
    for seed in (1, 2):
        Image.fromarray(noise(12, 10, seed)).save(path, compress_level=0)
        os.utime(path, (1e9, 1e9))
        assert states(packed.pack())["UI"] == "patched"
    packed.check()


def test_a_touched_or_resaved_file_writes_nothing(packed):
    (packed.root / "ui/1.png").touch()
    (packed.out / "UI-0.png").touch()
    assert not any(packed.pack()["work"].values())
    packed.write("ui/1.png", (packed.root / "ui/1.png").read_bytes() + b"a note after the end")
    assert packed.pack()["work"]["files_written"] == 0


def test_a_changed_flag_or_format_is_seen(packed):
    report = packed.pack("--format", "json-hash")
    assert report["atlases"][0]["reason"] == "the formats changed"
    assert (report["work"]["decoded"], report["work"]["pages_written"]) == (0, 0)
    report = packed.pack("--padding", "5")
    assert states(report) == {"Hero": "packed", "UI": "packed"} and len(packed.output_bytes()) == 4
    assert packed.manifest("UI")["settings"]["padding"] == 5
    packed.check()


@pytest.mark.parametrize("name", ["UI-0.png", "UI.atlas.json"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("<<<<<<< mine"),
                                    lambda path: path.write_bytes(path.read_bytes().replace(b"[0,", b"[1,") + b" ")],
                         ids=["deleted", "replaced", "edited"])
def test_an_output_file_that_was_deleted_or_edited_is_written_again(packed, name, damage):
    before = packed.output_bytes()
    damage(packed.out / name)
    report = packed.pack()
    assert report["atlases"][1]["reason"] == f"{name} was missing or edited"
    assert packed.output_bytes() == before


def test_stale_files_go_and_the_users_own_stay(packed):
    assert packed.pack("--max-size", "20")["atlases"][0]["pages"] > 2
    (packed.out / "notes.txt").write_text("mine")
    (packed.out / "Hero-99.png").write_text("mine")
    shutil.rmtree(packed.root / "ui")
    packed.pack()
    assert set(packed.output_bytes()) == {"Hero-0.png", "Hero.atlas.json", "notes.txt", "Hero-99.png"}


def test_a_renamed_tag_is_cleared_away_without_the_cache(packed):
    shutil.rmtree(packed.cache)
    packed.write("atlasd.yaml", RULES.replace("UI", "Menus"))
    packed.pack()
    assert set(packed.output_bytes()) == {"Hero-0.png", "Hero.atlas.json", "Menus-0.png", "Menus.atlas.json"}


def test_another_projects_atlas_in_the_same_folder_is_left_alone(packed, make_project):
    other = make_project("other")
    other.write("a.png", noise(3, 3))
    other.out = packed.out
    other.pack()
    assert len(packed.output_bytes()) == 6


@pytest.mark.parametrize("copied", [False, True], ids=["by itself", "copied with its cache"])
def test_a_project_with_the_same_file_names_is_still_another(make_project, copied):
    hero, enemy = make_project("hero"), make_project("enemy")
    enemy.out = hero.out
    for seed, project in enumerate([hero, enemy]):
        project.write("shadow.png", noise(4, 2))
        project.write("dust.png", noise(2, 4))
        project.write("idle.png", noise(5, 5, seed))
    hero.pack()
    if copied:
        hero.stop()
        shutil.copytree(hero.cache, enemy.cache)
    assert enemy.pack()["work"]["files_removed"] == hero.pack()["work"]["files_removed"] == 0


def test_a_dropped_scale_is_cleared_away_without_the_cache(packed):
    before = packed.output_bytes()
    packed.pack("--scale", "1,0.5")
    shutil.rmtree(packed.cache)
    packed.pack()
    assert packed.output_bytes() == before


def test_a_copy_of_a_manifest_is_the_users_own(packed):
    shutil.copy(packed.out / "Hero.atlas.json", packed.out / "Hero before.atlas.json")
    report = packed.pack()
    assert (report["work"]["files_removed"], report["warnings"]) == (0, [])


@pytest.mark.parametrize("name", ["art", "icons@2x"])
def test_pages_inside_the_project_are_never_sprites(make_project, name):
    project = make_project(name)
    project.write("a.png", noise(3, 3))
    for folder in ["first", "second", "second"]:
        project.out = project.root / folder
        project.pack("--scale", "1,0.5")
        assert list(project.sprites()) == ["a"]
    assert "another output folder" in project.json("pack", "-o", project.root, status=1)["errors"][0]["message"]


def test_frames_beside_another_tools_atlas_file_are_sprites(project):
    project.write("hero-1.png", noise(3, 3))
    project.write("hero.atlas.json", '{"frames": {}}')
    project.pack()
    assert list(project.sprites()) == ["hero-1"]


@pytest.mark.parametrize("keep", [0, 20, 100], ids=["empty", "in its header", "in its data"])
def test_a_truncated_png_fails_its_atlas_only_and_the_last_good_output_stays(packed, keep):
    before = packed.output_bytes()
    good = (packed.root / "hero/deep/1.png").read_bytes()
    packed.write("hero/deep/1.png", good[:keep])
    packed.write("ui/new.png", noise(5, 5))
    report = packed.pack(status=1)
    assert [(error["code"], error["path"]) for error in report["errors"]] == [("bad_image", "hero/deep/1.png")]
    assert states(report) == {"Hero": "failed", "UI": "patched"}
    assert all(packed.output_bytes()[name] == before[name] for name in ["Hero-0.png", "Hero.atlas.json"])
    packed.write("hero/deep/1.png", good)
    assert states(packed.pack()) == {"Hero": "cached", "UI": "cached"}


def test_deleting_the_cache_while_the_daemon_runs_only_forces_the_work_again(packed):
    before = stamps(packed.out)
    shutil.rmtree(packed.cache)
    work = packed.pack()["work"]
    assert (work["decoded"], work["policy_runs"]) == (12, 1) and stamps(packed.out) == before
    packed.stop()
    assert not any(packed.pack()["work"].values())


def test_a_person_can_see_each_atlas_in_the_cache(packed):
    packed.write("ui/3.png", noise(4, 4))
    packed.pack()
    listed = packed.json("cache ls")["atlases"]
    assert [(atlas["name"], atlas["members"], atlas["reason"]) for atlas in listed] == [
        ("Hero", 6, "new atlas"), ("UI", 6, "ui/3.png changed")]
    shown = packed.json("cache show", "UI")
    assert shown["key"] == listed[1]["key"] and shown["files"] == ["UI-0.png", "UI.atlas.json"]
    assert [member["sprite"] for member in shown["members"]] == [f"ui/{seed}" for seed in range(6)]
    assert packed.json("cache verify") == {"checked": packed.json("cache stats")["entries"], "damaged": 0}


def test_gc_drops_what_is_gone_and_clear_drops_all(packed):
    shutil.rmtree(packed.out)
    assert packed.json("cache gc")["removed"] == 4 and packed.json("cache ls")["atlases"] == []
    packed.json("cache clear")
    assert packed.json("cache stats")["entries"] == 0
    assert packed.pack()["work"]["policy_runs"] == 1


def test_check_fails_on_stale_output_and_writes_nothing(packed):
    shutil.rmtree(packed.cache)
    packed.pack("--check")
    before = packed.output_bytes()
    packed.write("ui/3.png", noise(4, 4))
    assert [error["code"] for error in packed.pack("--check", status=1)["errors"]] == ["stale"]
    assert packed.output_bytes() == before
    packed.pack()
    packed.pack("--check")


def test_a_manifest_cannot_make_us_delete_outside_the_output_folder(packed):
    outside = packed.out.parent / "outside"
    outside.mkdir()
    shutil.copy(packed.out / "UI-0.png", outside / "precious.png")
    (packed.out / "link").symlink_to(outside)
    for name in ["../outside/precious.png", str(outside / "precious.png"), "link/precious.png"]:
        manifest = packed.manifest("UI")
        manifest["files"] = [{"file": name, "file_hash": manifest["pages"][0]["image_hash"]}]
        (packed.out / "UI.atlas.json").write_text(json.dumps(manifest))
        packed.pack()
        assert (outside / "precious.png").exists() and packed.manifest("UI")["files"] == []


def test_the_manifest_of_a_later_version_is_left_alone(packed):
    later = json.dumps({"version": 2, "name": "UI"})
    (packed.out / "UI.atlas.json").write_text(later)
    assert "later version" in packed.pack(status=1)["errors"][0]["message"]
    assert (packed.out / "UI.atlas.json").read_text() == later
