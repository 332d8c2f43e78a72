"""Whatever goes wrong, no reader sees a partial file, no user's file is harmed, and the next pack is exact."""
import itertools
import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from project import BIN, TIMEOUT, blob, noise
from rpc import connect, packs_held

OPTIONS = ["--max-size", "64", "--format", "sparrow"]


class Scene:
    """A packed project with an edit that touches several pages, and what the output is before and after it."""

    def __init__(self, project):
        self.project = project
        for seed in range(10):
            project.write(f"{seed}th.png", noise(30, 30, seed))
        project.pack(*OPTIONS, "--no-daemon")
        (project.out / "notes.txt").write_text("mine")
        self.before, self.saved = project.output_bytes(), project.root.parent / "saved"
        shutil.copytree(project.cache, self.saved)
        for name, sprite in project.sprites().items():
            if sprite["page"] == 2:
                (project.root / f"{name}.png").unlink()
        for name in [next(n for n, s in project.sprites().items() if s["page"] == page) for page in (0, 1)]:
            project.write(f"{name}.png", blob(28, 28, int(name[0])))
        project.pack(*OPTIONS, "--no-daemon")
        project.check()
        self.after = project.output_bytes()
        self.rewind()

    def rewind(self):
        shutil.rmtree(self.project.out)
        shutil.rmtree(self.project.cache)
        shutil.copytree(self.saved, self.project.cache)
        self.project.out.mkdir()
        for name, contents in self.before.items():
            (self.project.out / name).write_bytes(contents)

    def pack_under(self, *wrapper):
        project = self.project
        command = [*wrapper, BIN / "atlasctl", "pack", project.root, "-o", project.out, "--cache", project.cache,
                   *OPTIONS, "--no-daemon", "--json"]
        environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}  # the leak checker cannot run under strace
        return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, env=environment)

    def pack_with_fault(self, call, fault, *paths):
        only = [word for path in paths for word in ("-P", path)]
        return self.pack_under("strace", "-f", "-qq", "-o", os.devnull, *only, "-e", f"trace={call}",
                               "-e", f"inject={call}:{fault}")

    def assert_recovers(self):
        self.project.pack(*OPTIONS, "--no-daemon")
        assert self.project.output_bytes() == self.after


@pytest.fixture
def scene(project):
    return Scene(project)


@pytest.mark.parametrize("call, watched", [("openat", "sources"), ("write", "output"), ("/^unlink", "output"),
                                           ("/^rename", "output"), ("pwrite64", "cache"), ("/^unlink", "cache")])
def test_a_daemon_killed_at_each_step(scene, call, watched):
    project = scene.project
    paths = {"sources": list(project.root.iterdir()),
             "output": [project.out / name for name in [*scene.before, *(f".atlasd-new-{n}" for n in range(8))]],
             "cache": [project.cache / f"cache-v1.sqlite{end}" for end in ("", "-journal")]}[watched]
    for step in itertools.count(1):
        result = scene.pack_with_fault(call, f"signal=KILL:when={step}", *paths)
        if result.returncode == 0:
            break
        assert result.returncode == 3, result.stdout + result.stderr
        for name, contents in project.output_bytes().items():
            assert name.startswith(".") or contents in (scene.before.get(name), scene.after.get(name))
        scene.assert_recovers()
        scene.rewind()
    assert step > 1


@pytest.mark.parametrize("file_number", [0, 1, 4])
def test_a_full_disk_leaves_the_last_good_output(scene, file_number):
    result = scene.pack_with_fault("write", "error=ENOSPC", scene.project.out / f".atlasd-new-{file_number}")
    error = json.loads(result.stdout)["errors"][0]
    assert result.returncode == 1 and "No space left" in error["message"]
    assert Path(error["path"]).name in scene.after and scene.project.output_bytes() == scene.before
    scene.assert_recovers()


def test_a_full_disk_under_the_cache_is_only_a_warning(scene):
    result = scene.pack_with_fault("pwrite64", "error=ENOSPC")
    assert result.returncode == 0 and json.loads(result.stdout)["warnings"][0]["code"] == "cache"
    assert scene.project.output_bytes() == scene.after
    scene.assert_recovers()


# Root passes every permission check unless it gives that up.
AS_PLAIN_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def test_a_read_only_output_folder(scene):
    scene.project.out.chmod(0o555)
    result = scene.pack_under(*AS_PLAIN_USER)
    scene.project.out.chmod(0o755)
    assert result.returncode == 1 and "Permission denied" in json.loads(result.stdout)["errors"][0]["message"]
    assert scene.project.output_bytes() == scene.before
    scene.assert_recovers()


def test_a_read_only_project_packs_without_its_cache(scene):
    scene.project.cache = scene.project.root / ".atlasd"
    scene.project.root.chmod(0o555)
    result = scene.pack_under(*AS_PLAIN_USER)
    scene.project.root.chmod(0o755)
    assert result.returncode == 0 and "--cache" in json.loads(result.stdout)["warnings"][0]["message"]
    assert scene.project.output_bytes() == scene.after


@pytest.mark.parametrize("name", ["folder", "folder/a.png"])
def test_an_unreadable_source_never_drops_its_sprites(scene, name):
    scene.project.write("folder/a.png", noise(2, 2))
    (scene.project.root / name).chmod(0)
    result = scene.pack_under(*AS_PLAIN_USER)
    (scene.project.root / name).chmod(0o755)
    assert result.returncode == 1 and json.loads(result.stdout)["errors"][0]["path"].endswith(name)
    assert scene.project.output_bytes() == scene.before


def flip_bits(path):
    chance, contents = random.Random(1), bytearray(path.read_bytes())
    for offset in chance.sample([at for at, byte in enumerate(contents) if byte], 12):
        contents[offset] ^= 1 << chance.randrange(8)
    with open(path, "r+b") as file:
        file.write(contents)


@pytest.mark.parametrize("running", [False, True], ids=["stopped", "running"])
@pytest.mark.parametrize("damage", [os.unlink, lambda path: os.truncate(path, 20000), lambda path: os.truncate(path, 0),
                                    lambda path: path.write_text("junk" * 999), flip_bits],
                         ids=["deleted", "truncated", "emptied", "overwritten", "flipped"])
def test_a_damaged_cache_costs_only_time(scene, damage, running):
    project = scene.project
    if running:
        assert project.json("cache ls")["atlases"]
    damage(project.cache / "cache-v1.sqlite")
    assert project.pack(*OPTIONS)["warnings"] == [] and project.output_bytes() == scene.after
    assert not any(project.pack(*OPTIONS)["work"].values())


def test_a_source_rewritten_between_scanning_and_decoding(project):
    project.write("a.png", noise(4, 4, 1))
    client = connect(project)
    with packs_held(project) as wait_for_scan:
        request = client.send("pack", output=str(project.out))
        wait_for_scan(client.call("status")["pid"])
        project.write("a.png", noise(6, 5, 2))
    assert client.result(request)["errors"] == [] and (project.page() == noise(6, 5, 2)).all()
