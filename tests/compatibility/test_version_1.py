"""What version 1 stored must open in every later version. Never regenerate v1/; add a folder for a new format.

v1/protocol.json is replayed by tests/system/test_protocol.py.
"""
import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from project import blob, read_image

V1 = Path(__file__).parent / "v1"
ATLASES = ["Icons", "Plants", "UI"]


@pytest.fixture
def stored(make_project):
    project = make_project("project")
    project.out = project.root.parent / "output"
    shutil.copytree(V1 / "project", project.root, dirs_exist_ok=True)
    shutil.copytree(V1 / "output", project.out)
    return project


def manifest_of_v1(name):
    return json.loads((V1 / f"output/{name}.atlas.json").read_text())


def load_cache(project, name="cache-v1.sqlite", then=""):
    project.cache.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(project.cache / name)) as database:
        database.executescript((V1 / "cache.sql").read_text() + then)
    return project.cache / name


def test_the_settings_policy_and_manifests_give_the_same_atlases(stored):
    report = stored.json("pack")
    assert [(atlas["name"], atlas["state"]) for atlas in report["atlases"]] == [(name, "patched") for name in ATLASES]
    assert report["warnings"] == [] and report["work"]["moved"] == 0
    for name in ATLASES:
        before, now = manifest_of_v1(name), stored.manifest(name)
        assert before["settings"].items() <= now["settings"].items()
        assert all(old.items() <= new.items() for old, new in zip(before["sprites"], now["sprites"], strict=True))
        assert (stored.page(0, name) == read_image(V1 / "output" / before["pages"][0]["image"])).all()


def test_its_pages_can_be_patched(stored):
    stored.write("tight/leaf_1.png", blob(33, 35, 9))
    assert stored.json("pack")["work"]["moved"] == 1
    stored.check(partial=True)


def test_the_cache_opens_whole(stored):
    with contextlib.closing(sqlite3.connect(load_cache(stored))) as database:
        count, = database.execute("SELECT count(*) FROM entries").fetchone()
    assert stored.json("cache verify") == {"checked": count, "damaged": 0}
    assert [atlas["name"] for atlas in stored.json("cache ls")["atlases"]] == ATLASES
    assert [member["sprite"] for member in stored.json("cache show", "UI")["members"]] == [
        "ui/panel", "ui/strip/0", "ui/strip/1"]
    assert stored.json("pack")["warnings"] == []


def test_the_cache_of_a_later_version_is_left_alone_or_rebuilt(stored):
    later = load_cache(stored, "cache-v2.sqlite", "PRAGMA user_version = 2;")
    contents = later.read_bytes()
    load_cache(stored, "cache-v1.sqlite", "PRAGMA user_version = 2;")
    assert stored.json("cache ls")["atlases"] == []
    assert stored.json("pack")["work"]["policy_runs"] == 1
    assert later.read_bytes() == contents
