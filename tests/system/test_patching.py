"""A pack keeps unchanged sprites where the manifest has them."""
import random
import shutil

import numpy as np
import pytest

from project import blob, noise

MODES = ["rect", "tight", "sliced"]


def places(project):
    return {name: (sprite["page"], sprite["uvs"]) for name, sprite in project.sprites().items()}


def edit(project, sprites, chance):
    """Changes, adds, copies, renames or deletes one sprite. Gives the names that may have a new place."""
    name, fresh = chance.choice(sorted(sprites)), f"{chance.choice('ab')}/{chance.randrange(10**6)}"
    action = chance.choice(["change", "change", "add", "copy", "rename", "delete"])
    if action in ("rename", "delete"):
        (project.root / f"{name}.png").unlink()
        texels = sprites.pop(name)
    elif action == "copy":
        texels = np.rot90(sprites[name], chance.randrange(4))
    else:
        texels = blob(chance.randrange(8, 120), chance.randrange(8, 120), chance.randrange(10**6))
    if action == "delete":
        return set()
    target = name if action == "change" else fresh
    sprites[target] = texels
    project.write(f"{target}.png", texels)
    return {target}


@pytest.mark.parametrize("mode, options", [(mode, []) for mode in MODES] + [
    ("rect", ["--padding", "0", "--extrude", "1"]), ("tight", ["--padding", "1", "--extrude", "1"]),
    ("sliced", ["--mipmaps"])], ids=lambda value: value if isinstance(value, str) else " ".join(value))
def test_random_edits_keep_the_atlas_exact_and_a_teammate_gets_the_same(make_project, mode, options):
    project, teammate = make_project("mine/art"), make_project("theirs/art")
    teammate.root = project.root
    options = ["--mode", mode, "--rotate", "--max-size", "256", *options]
    chance = random.Random(" ".join(options))
    sprites = {f"a/{seed}": blob(30 + seed * 3, 100 - seed * 2, seed) for seed in range(24)}
    for name, texels in sprites.items():
        project.write(f"{name}.png", texels)
    project.pack(*options)
    for step in range(12):
        before = places(project)
        # The teammate has the committed output and no cache, and every other time lacks the pages too.
        shutil.rmtree(teammate.out, ignore_errors=True)
        shutil.rmtree(teammate.cache, ignore_errors=True)
        shutil.copytree(project.out, teammate.out, ignore=shutil.ignore_patterns("*.png" if step % 2 else ""))
        edited = edit(project, sprites, chance) | edit(project, sprites, chance)
        report = project.pack(*options)
        assert report["atlases"][0]["state"] == "patched" and report["work"]["decoded"] <= len(edited)
        assert all(place[1] == before[name][1] for name, place in places(project).items() if name not in edited)
        teammate.pack(*options)
        assert teammate.output_bytes() == project.output_bytes()
        if step % 4 == 3:
            assert project.check()["sprites"] == len(sprites)


@pytest.mark.parametrize("mode", MODES)
def test_a_page_of_many_bands_is_patched_to_the_bytes_of_a_redrawn_one(project, mode):
    for seed in range(30):
        project.write(f"{seed}.png", blob(200, 220, seed))
    project.pack("--mode", mode)
    for seed in range(3):
        project.write(f"{seed * 7}.png", blob(150, 170, 50 + seed))
        project.pack("--mode", mode)
    patched = project.output_bytes()
    (project.out / "art-0.png").unlink()
    project.pack("--mode", mode)
    assert project.output_bytes() == patched


def test_untouched_pages_keep_their_files_and_an_emptied_page_goes(project):
    for seed in range(4):
        project.write(f"{seed}.png", noise(30, 30, seed))
    project.pack("--max-size", "32")
    on_page = {sprite["page"]: name for name, sprite in project.sprites().items()}
    before = [(project.out / f"art-{page}.png").stat() for page in range(4)]
    project.write(f"{on_page[2]}.png", noise(31, 31, 9))
    assert project.pack("--max-size", "32")["work"]["pages_written"] == 1
    assert [(project.out / f"art-{page}.png").stat().st_mtime_ns == before[page].st_mtime_ns
            for page in range(4)] == [True, True, False, True]
    (project.root / f"{on_page[1]}.png").unlink()
    assert project.pack("--max-size", "32")["work"]["decoded"] == 0
    assert project.check()["pages"] == 3 and not (project.out / "art-3.png").exists()


def test_a_renamed_or_shifted_sprite_writes_no_page(project):
    for seed in range(4):
        project.write(f"{seed}.png", noise(9, 9, seed))
    project.pack()
    (project.root / "0.png").rename(project.root / "renamed.png")
    project.write("1.png", np.pad(noise(9, 9, 1), ((3, 0), (5, 1), (0, 0))))
    assert project.pack()["work"]["pages_written"] == 0
    project.check()


def test_a_manifest_with_windows_line_ends_still_holds_the_layout(project):
    for seed in range(4):
        project.write(f"{seed}.png", noise(9, 9, seed))
    project.pack()
    path = project.out / "art.atlas.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    report = project.pack()
    assert (report["atlases"][0]["state"], report["work"]["moved"], report["warnings"]) == ("patched", 0, [])


def test_most_sprites_changed_lays_out_afresh(project):
    for seed in range(9):
        project.write(f"{seed}.png", noise(9, 9, seed))
    project.pack()
    for seed in range(5):
        project.write(f"{seed}.png", noise(12, 7, seed))
    assert project.pack()["atlases"][0]["state"] == "packed"
    fresh = project.output_bytes()
    project.repack()
    assert project.output_bytes() == fresh


def test_the_summary_says_what_repack_would_win_back(project):
    for seed in range(16):
        project.write(f"{seed}.png", noise(20, 20, seed))
    project.pack()
    (project.root / "0.png").unlink()
    assert project.pack()["atlases"][0]["reclaimable_area"] == 0
    for seed in range(1, 4):
        (project.root / f"{seed}.png").unlink()
    assert "repack" in project.run("pack", "-o", project.out).stdout
    patched = project.pack()["atlases"][0]
    won = patched["page_area"] - project.repack()["atlases"][0]["page_area"]
    assert patched["reclaimable_area"] == pytest.approx(won, rel=0.1)


def test_a_build_gets_the_smallest_files_with_the_same_layout_and_texels(project):
    for seed in range(6):
        project.write(f"{seed}.png", blob(60, 60, seed) & np.uint8([0xC0, 0x80, 0x80, 0xFF]))
    project.pack()
    page, size = project.page(), (project.out / "art-0.png").stat().st_size
    work = project.pack("--for", "build")["work"]
    assert (work["decoded"], work["moved"]) == (0, 0) and (project.page() == page).all()
    assert (project.out / "art-0.png").stat().st_size < size
