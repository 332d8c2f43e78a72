#!/usr/bin/python3
"""UV packing beside npm's watlas (xatlas), which bisects for the same answer: the largest density on one page.

usage: uv_bench.py [--best] [FOLDER]

FOLDER holds .glb files; without one, meshes are generated. --best adds the coverage at the best effort.
Our time is the whole command with a cold cache. watlas's is its own calls alone, without starting Node or reading.
"""
import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import meshes  # noqa: E402
from project import atlasctl  # noqa: E402

SIZE, MARGIN = 1024, 4
PEER = Path.home() / ".cache/atlasd-uv-peer"


def install_peer():
    shutil.copytree(Path(__file__).with_name("uv_peer"), PEER, dirs_exist_ok=True)
    if not (PEER / "node_modules/watlas").exists():
        subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--silent"], cwd=PEER, check=True)


def least_box_side(points):
    """The longer side of the least box, to within a degree."""
    turned = np.outer(points[:, 0] + 1j * points[:, 1], np.exp(1j * np.radians(np.arange(90))))
    widths, heights = np.ptp(turned.real, axis=0), np.ptp(turned.imag, axis=0)
    return np.maximum(widths, heights)[np.argmin(widths * heights)]


def islands_in_world_units(path):
    """watlas knows nothing of the world, so it gets the islands at one density already."""
    checker = meshes.checker()
    positions, uvs, primitives = checker.read_triangles(path)
    result = {"uvs": [], "indices": [], "islands": [], "area": 0, "longest": 0}
    for number, group in enumerate(checker.islands(positions, uvs, primitives)):
        world, flat = checker.area(positions[group]), checker.area(uvs[group])
        if world > 0 and flat > 1e-12:
            points, corners = np.unique(uvs[group].reshape(-1, 2), axis=0, return_inverse=True)
            points = (points - points.mean(0)) * np.sqrt(world / flat)
            result["indices"] += (corners.ravel() + len(result["uvs"]) // 2).tolist()
            result["uvs"] += points.ravel().tolist()
            result["islands"] += [number] * len(group)
            result["area"] += world
            result["longest"] = max(result["longest"], least_box_side(points))
    unit = SIZE / np.sqrt(result["area"])  # keeps small triangles clear of xatlas's epsilon
    return {**result, "uvs": [unit * u for u in result["uvs"]], "area": SIZE ** 2, "longest": unit * result["longest"]}


def run_peer(path, scratch):
    (scratch / "islands.json").write_text(json.dumps(islands_in_world_units(path)))
    command = ["node", PEER / "peer.mjs", scratch / "islands.json", str(SIZE), str(MARGIN)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def run_ours(path, scratch, effort):
    output, started = scratch / "packed.glb", time.perf_counter()
    result = atlasctl("uv", "pack", path, "-o", output, "--size", SIZE, "--margin", MARGIN, "--effort", effort,
                      "--no-daemon", "--cache", tempfile.mkdtemp(dir=scratch))
    seconds = time.perf_counter() - started
    if result.returncode:
        sys.exit(result.stderr)
    return {"seconds": seconds, **meshes.check(path, output, SIZE, MARGIN)}


def main(folder=None, best=False):
    install_peer()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        paths = sorted(Path(folder).resolve().glob("*.glb")) if folder else [
            meshes.scattered(count, seed=count).save(scratch / f"generated-{count}.glb") for count in (12, 100, 1000)]
        if not paths:
            sys.exit(f"{folder} holds no .glb file")
        print(f"{'UV mesh':24} islands coverage   watlas  spread seconds  watlas  faster" + "     best seconds" * best)
        rows = []
        for path in paths:
            ours, peer = run_ours(path, scratch, "normal"), run_peer(path, scratch)
            top = run_ours(path, scratch, "best") if best else ours
            rows.append((ours["coverage"], peer["coverage"], ours["seconds"], peer["seconds"], top["coverage"]))
            print(f"{path.stem[:24]:24} {ours['islands']:7} {ours['coverage']:8.1%} {peer['coverage']:8.1%} "
                  f"{max(ours['spread'], top['spread']):7.3%} {ours['seconds']:7.2f} {peer['seconds']:7.2f} "
                  f"{peer['seconds'] / ours['seconds']:6.1f}x"
                  + f" {top['coverage']:8.1%} {top['seconds']:7.2f}" * best, flush=True)
        coverage, peer_coverage, seconds, peer_seconds, best_coverage = map(statistics.mean, zip(*rows))
        print(f"{'mean':32} {coverage:8.1%} {peer_coverage:8.1%} {seconds:15.2f} {peer_seconds:7.2f} "
              f"{peer_seconds / seconds:6.1f}x" + f" {best_coverage:8.1%}" * best)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--best", action="store_true")
    main(**vars(parser.parse_args()))
