"""The daemon's life, and clients that misbehave."""
import contextlib
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import msgpack
import pytest

from project import BIN, Project, atlasctl, noise
from rpc import PATIENCE, Client, connect, has_ended, open_files, packs_held, wait_until

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


@pytest.fixture(autouse=True)
def sprite(project):
    project.write("hero.png", noise(12, 9))


def is_running(project):
    return project.json("status")["running"]


def test_32_clients_at_once_leave_one_daemon_that_packs_once(project):
    packs = [project.spawn("pack", "-o", project.out, "--json") for _ in range(32)]
    reports = [json.loads(pack.communicate(timeout=PATIENCE)[0]) for pack in packs]
    assert [pack.returncode for pack in packs] == [0] * 32
    assert sum(report["work"]["decoded"] for report in reports) == 1
    daemons = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            daemons += [int(path.parent.name)] * (bytes(project.cache) in path.read_bytes().split(b"\0"))
    assert daemons == [project.json("status")["pid"]]


def test_stop_returns_once_the_daemon_is_gone(project):
    assert not is_running(project) and not project.json("stop")["stopped"]
    started = project.json("start")
    assert project.json("start")["pid"] == started["pid"]
    with packs_held(project) as arrival:
        pack = project.spawn("pack", "-o", project.out)
        arrival(started["pid"])
        assert project.json("stop")["stopped"]
        assert "cancelled" in pack.communicate(timeout=PATIENCE)[1] and pack.returncode == 1
    assert not os.path.exists(started["socket"]) and not is_running(project)
    wait_until(lambda: has_ended(started["pid"]))


def test_the_daemon_keeps_nothing_of_its_starter(project, tmp_path):
    with open(tmp_path / "inherited", "w") as file:
        pid = json.loads(project.run("start", "--json", pass_fds=[file.fileno()], cwd=tmp_path).stdout)["pid"]
    assert os.getsid(pid) != os.getsid(0) and os.readlink(f"/proc/{pid}/cwd") == "/"
    assert file.name not in open_files(pid)


def test_every_spelling_and_environment_finds_one_daemon(tmp_path, make_project):
    project = make_project("/".join(["a long name é" * 8] * 6))
    (tmp_path / "link").symlink_to(project.root)
    try:
        pid = json.loads(atlasctl("start", project.root, "--json").stdout)["pid"]
        elsewhere = {**os.environ, "TMPDIR": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "HOME": "/nowhere"}
        for arguments, options in [([], {"cwd": project.root}), (["link/"], {"cwd": tmp_path, "env": elsewhere}),
                                   ([f"{project.root}//./"], {"env": {}}),
                                   (["--cache", "link/x/../.atlasd/"], {"cwd": tmp_path})]:
            assert json.loads(atlasctl("status", *arguments, "--json", **options).stdout)["pid"] == pid
    finally:
        atlasctl("stop", project.root)


def test_a_project_path_need_not_be_utf8(tmp_path):
    root = tmp_path / os.fsdecode(b"caf\xe9") / "art"
    shutil.copytree(tmp_path / "art", root)
    try:
        assert atlasctl("pack", "--json", cwd=root).returncode == 0
        assert (root / "atlases/art.atlas.json").exists()
        assert json.loads(atlasctl("status", root, "--json").stdout)["jobs_done"] == 1
    finally:
        atlasctl("stop", root)


def test_deleting_the_cache_leaves_the_daemon_in_reach(project):
    project.pack()
    pid = project.json("status")["pid"]
    shutil.rmtree(project.cache)
    assert project.pack()["errors"] == [] and project.json("status")["pid"] == pid


def test_it_ends_when_idle_but_not_while_it_has_a_client(project, monkeypatch):
    monkeypatch.setenv("ATLASD_IDLE_SECONDS", "0.5")
    client = connect(project)
    wait_until(lambda: client.call("status")["uptime"] > 1.2)
    hello = client.call("hello")
    client.close()
    wait_until(lambda: has_ended(hello["pid"]))
    assert not os.path.exists(hello["socket"])


@pytest.mark.parametrize("loss", ["project", "socket", "signal"])
def test_it_ends_when_it_can_be_of_no_more_use(project, loss):
    client = connect(project)
    hello = client.call("hello")
    if loss == "project":
        shutil.rmtree(project.root)
    elif loss == "socket":
        os.unlink(hello["socket"])
        successor = project.json("start")["pid"]
    else:
        os.kill(hello["pid"], signal.SIGTERM)
    client.read_to_end()
    wait_until(lambda: has_ended(hello["pid"]))
    assert project.json("status")["pid"] == (successor if loss == "socket" else None)


def test_another_build_is_replaced_and_its_job_finishes(project, tmp_path):
    shutil.copy(BIN / "atlasd", tmp_path / "older")
    older = json.loads(project.run("start", "--json", env={**os.environ, "ATLASD_PROGRAM": tmp_path / "older"}).stdout)
    assert project.json("status")["pid"] == older["pid"]
    client = Client(older["socket"])
    with packs_held(project) as arrival:
        request = client.send("pack", output=str(project.out))
        arrival(older["pid"])
        newer = connect(project)
        assert newer.call("hello")["pid"] != older["pid"]
        following = newer.send("pack", output=str(project.out))
    assert client.result(request)["atlases"][0]["state"] == "packed"
    assert newer.result(following)["atlases"][0]["state"] == "cached"
    wait_until(lambda: has_ended(older["pid"]))
    assert is_running(project)


def test_two_projects_can_share_a_cache(project, make_project):
    other = make_project("other")
    other.cache = project.cache
    other.write("villain.png", noise(4, 4))
    packs = [each.spawn("pack", "-o", each.out) for each in (project, other, project, other)]
    assert [(pack.communicate(timeout=PATIENCE)[1], pack.returncode) for pack in packs] == [("", 0)] * 4
    assert (list(project.sprites()), list(other.sprites())) == (["hero"], ["villain"])


def test_no_daemon_leaves_none_and_works_beside_one(project):
    assert project.pack("--no-daemon")["work"]["decoded"] == 1 and not is_running(project)
    assert project.pack()["atlases"][0]["state"] == "cached"
    project.write("new.png", noise(3, 3))
    assert project.pack("--no-daemon")["atlases"][0]["sprites"] == 2
    assert project.json("status")["jobs_done"] == 1
    assert project.json("outline", "new")["atlas"] == "art"


def test_a_client_whose_daemon_is_killed_starts_another_and_then_gives_up(project):
    def kill_daemon():
        pid = project.json("start")["pid"]
        arrival(pid)
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: has_ended(pid))

    with packs_held(project) as arrival:
        pack = project.spawn("pack", "-o", project.out)
        kill_daemon()
    assert pack.wait(PATIENCE) == 0 and list(project.sprites()) == ["hero"]
    with packs_held(project) as arrival:
        pack = project.spawn("pack", "-o", project.out)
        kill_daemon()
        kill_daemon()
        assert "the daemon ended" in pack.communicate(timeout=PATIENCE)[1] and pack.returncode == 3


def test_a_client_does_not_wait_for_a_frozen_daemon_for_ever(project):
    pid = project.json("start")["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        assert "does not answer" in project.pack(status=3)["errors"][0]["message"]
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize("program", ["/bin/false", "/bin/true", "/no/such/atlasd"])
def test_a_daemon_that_cannot_start_is_status_3(project, monkeypatch, program):
    monkeypatch.setenv("ATLASD_PROGRAM", program)
    for options in [], ["--no-daemon"]:
        assert project.pack(*options, status=3)["errors"][0]["code"] == "no_daemon"
    monkeypatch.delenv("ATLASD_PROGRAM")
    project.pack()


def test_a_vanished_client_cancels_only_what_nobody_else_waits_for(project):
    observer, leaver = connect(project), connect(project)
    observer.call("subscribe", watch=False)
    with packs_held(project):
        leaver.send("pack", output=str(project.out))
        leaver.close()
        assert observer.event("finished")["error"]["code"] == "cancelled"
        leaver = connect(project)
        leaver.send("pack", output=str(project.out))
        observer.event("progress")
        request = observer.send("pack", output=str(project.out))
        observer.call("hello")
        leaver.close()
        wait_until(lambda: observer.call("status")["clients"] == 1)
    assert observer.event("finished")["report"]["atlases"][0]["state"] == "packed"
    assert observer.result(request)["errors"] == []


def test_garbage_and_excess_end_only_that_connection(project):
    bystander = connect(project)
    hello = bystander.call("hello")
    for sent, code, words in [(b"\xc1", "protocol", "MessagePack"), (b"GET / HTTP/1.1\r\n", "protocol", "RPC"),
                              (msgpack.packb([0, -1, "hello", []]), "protocol", "RPC"),
                              (b"\xdd\x04\0\0\0", "limit", "2000000 values"), (b"\x91" * 33, "limit", "32 levels"),
                              (b"\xc6\x02\0\0\0", "limit", "33554432 bytes")]:
        client = Client(hello["socket"])
        client.socket.sendall(sent)
        ((event, error),) = client.read_to_end()
        assert (event, error["code"]) == ("error", code) and words in error["message"]
    assert bystander.call("pack", output=str(project.out))["errors"] == []


@pytest.mark.parametrize("method", ["hello", "outline", "pack"])
def test_a_client_that_floods_and_never_reads_is_held_back(project, method):
    project.pack()
    flooder, staller, bystander = connect(project), connect(project), connect(project)
    staller.call("subscribe", watch=False)
    staller.socket.sendall(msgpack.packb([0, 1, "hello", []])[:-1])
    params = {"hello": {}, "outline": {"sprite": "hero"}, "pack": {"output": str(project.out)}}[method]
    requests = msgpack.packb([0, 1, method, [params]]) * 100
    flooder.socket.settimeout(0.5)
    with pytest.raises(TimeoutError):
        for _ in range((16 << 20) // len(requests)):
            flooder.socket.sendall(requests)
    project.write("new.png", noise(3, 3))
    assert bystander.call("pack", output=str(project.out))["atlases"][0]["sprites"] == 2
    flooder.close()
    staller.close()
    wait_until(lambda: bystander.call("status")["clients"] == 1)


def test_limits_on_clients_and_jobs_are_named(project):
    first = connect(project)
    hello = first.call("hello")
    before = len(open_files(hello["pid"]))
    clients = [Client(hello["socket"]) for _ in range(255)]
    assert clients[-1].call("status")["clients"] == 256
    assert "256 clients" in project.pack(status=1)["errors"][0]["message"]
    for client in clients:
        client.close()
    wait_until(lambda: first.call("status")["clients"] == 1)
    assert len(open_files(hello["pid"])) == before
    with packs_held(project):
        requests = [first.send("pack", output=str(project.out)) for _ in range(65)]
        assert "64 jobs" in first.error(requests[-1])["message"]


@pytest.fixture
def guest():
    """A user id that nobody has, with a folder that it can read, holding the programs and a project."""
    uid = 2_000_000 + os.getpid()
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        for name in "atlasd", "atlasctl":
            shutil.copy(BIN / name, folder)
        Project(folder).write("hero.png", noise(4, 4))

        def run(*command):
            return subprocess.run(command, user=uid, group=uid, extra_groups=[], cwd=folder, capture_output=True,
                                  text=True, timeout=PATIENCE)

        yield run, Path(f"/tmp/atlasd-{uid}")
        run("./atlasctl", "stop", "art")
        shutil.rmtree(f"/tmp/atlasd-{uid}", ignore_errors=True)


def test_the_socket_lies_in_a_private_folder(project):
    status = Path(project.json("start")["socket"]).parent.lstat()
    assert (stat.S_IMODE(status.st_mode), status.st_uid) == (0o700, os.geteuid())


@as_root
def test_another_user_cannot_connect(project, guest):
    run, _ = guest
    script = "import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1])"
    assert "PermissionError" in run(sys.executable, "-c", script, project.json("start")["socket"]).stderr


@as_root
def test_a_read_only_project_packs_and_a_foreign_socket_folder_is_refused(guest):
    run, sockets = guest
    sockets.mkdir()
    sockets.chmod(0o777)
    refused = run("./atlasctl", "pack", "art")
    assert refused.returncode == 3 and "yours alone" in refused.stderr and not list(sockets.iterdir())
    assert run("./atlasctl", "pack", "art", "--no-daemon").returncode == 0
    sockets.rmdir()
    assert run("./atlasctl", "pack", "art").returncode == 0
