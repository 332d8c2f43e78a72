"""A short seeded run of every fuzz target."""
import fcntl
import os
import subprocess
from pathlib import Path

import pytest

from project import ROOT

HERE = Path(__file__).parent
BUILD = Path(os.environ.get("ATLASD_FUZZ_BUILD", ROOT / "build/fuzz"))
RUNS = int(os.environ.get("ATLASD_FUZZ_RUNS", 5000))
NAMES = sorted(path.stem.removeprefix("fuzz_") for path in HERE.glob("fuzz_*.c"))


def run(*command):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-6000:]
    return result.stdout


def build(target):
    BUILD.mkdir(parents=True, exist_ok=True)
    with open(BUILD / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run side by side, and share the libraries
        # Unoptimised, since building takes longer than a short run does.
        run("cmake", "-S", ROOT, "-B", BUILD, "-DATLASD_FUZZ=ON", "-DCMAKE_BUILD_TYPE=Debug",
            "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_C_FLAGS_DEBUG=-gline-tables-only",
            "-DATLASD_SANITIZE=fuzzer-no-link,address,undefined")
        run("cmake", "--build", BUILD, "--parallel", str(os.cpu_count()), "--target", target)
    return BUILD / "bin" / target


@pytest.mark.parametrize("name", NAMES)
def test_parser_survives_mutated_seeds(name, tmp_path):
    seeds, dictionary = HERE / "seeds" / name, HERE / f"{name}.dict"
    assert any(seeds.iterdir())
    output = run(build(f"fuzz_{name}"), "-seed=1", f"-runs={RUNS}", "-timeout=60", "-malloc_limit_mb=512",
                 f"-artifact_prefix={BUILD}/{name}-", *[f"-dict={dictionary}"] * dictionary.exists(), tmp_path, seeds)
    assert f"Done {RUNS} runs" in output
