"""Sliced sprites, through the command."""
import pytest

from project import blob, noise


def quads(project, name):
    return len(project.sprites()[name]["vertices"]) // 8


def notched(side):
    texels = noise(side, side)
    texels[side // 2:, side * 3 // 4:] = 0
    return texels


@pytest.mark.parametrize("max_size, expected", [(128, 1), (256, 2)])
def test_a_sprite_stays_whole_where_its_slices_would_not_fit_a_page(project, max_size, expected):
    project.write("wall.png", notched(128))
    project.pack("--mode", "sliced", "--max-size", str(max_size))
    assert min(quads(project, "wall"), 2) == expected
    project.check()


@pytest.mark.parametrize("padding, extrude", [(0, 0), (1, 0), (2, 2)])
def test_seams_are_exact_on_several_pages(project, padding, extrude):
    for seed in range(12):
        project.write(f"{seed}.png", blob(50 + seed, 70 - seed, seed))
    project.pack("--mode", "sliced", "--rotate", "--max-size", "128",
                 "--padding", str(padding), "--extrude", str(extrude))
    assert len(project.manifest()["pages"]) > 1
    assert any(quads(project, str(seed)) > 1 for seed in range(12))
    project.check()
