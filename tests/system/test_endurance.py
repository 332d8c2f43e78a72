"""Long and threaded runs. Both need other binaries than the suite's: ASan hides memory use, and excludes TSan."""
import os
import random
import subprocess
from pathlib import Path

import project as scratch
from project import RELEASE_BIN, ROOT, blob, noise
from rpc import connect, has_ended, open_files, wait_until


def usage(project, pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return {"kilobytes": int(status.split("RssAnon:")[1].split()[0]), "descriptors": len(open_files(pid)),
            "threads": int(status.split("Threads:")[1].split()[0]),
            "cache": sum(path.stat().st_size for path in project.cache.iterdir())}


def test_five_thousand_edits_leave_memory_descriptors_and_the_cache_flat(project, monkeypatch):
    monkeypatch.setattr(scratch, "BIN", RELEASE_BIN)
    chance = random.Random(5)
    pictures = [project.write("0.png", blob(8 + seed % 13, 8 + seed % 11, seed)).read_bytes() for seed in range(200)]
    for number in range(30):
        project.write(f"{number}.png", pictures[number])
    client, samples = connect(project), []
    pid = client.call("status")["pid"]
    for step in range(1, 5001):
        project.write(f"{chance.randrange(30)}.png", chance.choice(pictures))
        assert client.call("pack", output=str(project.out), mode="tight", effort="fast")["errors"] == []
        if step % 10 == 0:
            visitor = type(client)(client.socket.getpeername())
            visitor.call("outline", sprite="0")
            visitor.close()
        if step in (1000, 5000):
            wait_until(lambda: client.call("status")["clients"] == 1)
            samples.append(usage(project, pid))
    project.check()
    early, late = samples
    assert late["kilobytes"] <= early["kilobytes"] + 1024  # 256 bytes a pack would show
    assert late["cache"] <= early["cache"] * 1.5
    assert (late["descriptors"], late["threads"]) == (early["descriptors"], early["threads"])


def test_the_threaded_paths_have_no_data_race(project, monkeypatch, tmp_path):
    build = Path(os.environ.get("ATLASD_THREADS_BUILD", ROOT / "build/threads"))
    subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DATLASD_SANITIZE=thread", "-DCMAKE_BUILD_TYPE=Debug",
                    "-DCMAKE_C_FLAGS_DEBUG=-g1"], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())], check=True)
    monkeypatch.setattr(scratch, "BIN", build / "bin")
    monkeypatch.setenv("TSAN_OPTIONS", f"log_path={tmp_path}/race")
    for seed in range(24):
        project.write(f"{seed % 3}/{seed}.png", blob(40 + seed, 50, seed))
    project.pack()
    packer, asker, watcher = connect(project), connect(project), connect(project)
    pid = asker.call("status")["pid"]
    watcher.call("subscribe")
    for step, options in enumerate([{"mode": "tight"}, {"mode": "sliced", "max_size": 64}, {"mipmaps": True},
                                    {"container": "ktx2", "texture_format": "bc3"}]):
        options.update(output=str(project.out), rotate=True, jobs=4)
        for method in ["repack", "pack"]:
            project.write("0/0.png", noise(20 + step, 20 + len(method)))
            job = packer.send(method, **options)
            for _ in range(10):
                asker.call("outline", sprite="1/1")
                asker.call("atlases")
                asker.call("cache.ls")
            assert packer.result(job)["errors"] == []
    packer.send("repack", output=str(project.out), mode="tight", effort="best")
    packer.call("cancel")
    project.stop()
    wait_until(lambda: has_ended(pid))
    assert [path.read_text() for path in tmp_path.glob("race*")] == []
