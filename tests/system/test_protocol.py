"""The protocol, as a client in another language meets it."""
import json
import os
import socket
import stat
from pathlib import Path

import msgpack
import pytest

from project import ROOT, noise
from rpc import Client, connect, packs_held, wait_until


@pytest.fixture
def client(project):
    project.write("hero.png", noise(12, 9))
    return connect(project)


def queued(client):
    return [(job["state"], job["waiting"]) for job in client.call("status")["jobs"]]


def test_pack_and_outline_need_no_hello(project, client):
    report = client.call("pack", output=str(project.out), padding=0)
    assert [(atlas["name"], atlas["state"]) for atlas in report["atlases"]] == [("art", "packed")]
    (path,) = client.call("outline", sprite="hero")["outline"]
    assert set(zip(path[::2], path[1::2])) == {(0, 0), (12, 0), (12, 9), (0, 9)}
    project.check()


def fits(value, recorded):
    """Whether a value has all that the recorded one has. A type's name stands for any value of that type."""
    kinds = {"<text>": str, "<integer>": int, "<number>": (int, float)}
    if isinstance(recorded, dict):
        return isinstance(value, dict) and all(key in value and fits(value[key], recorded[key]) for key in recorded)
    if isinstance(recorded, list):
        return isinstance(value, list) and all(any(fits(item, wanted) for item in value) for wanted in recorded)
    return isinstance(value, kinds[recorded]) if recorded in kinds else value == recorded


def test_version_1_is_still_spoken(project, client):
    """Never edit the fixture: released clients rely on all of it."""
    text = (ROOT / "tests/compatibility/v1/protocol.json").read_text().replace("<output>", str(project.out))
    for step in json.loads(text):
        if "event" in step:
            assert fits(client.event(step["event"]), step["params"]), step
        else:
            error, result = client.reply(client.send(step["method"], **step.get("params", {})))
            assert fits(error, step.get("error")) and fits(result, step.get("result")), (step, error, result)


def test_requests_may_arrive_in_any_pieces(client):
    stream = b"".join(msgpack.packb([0, number, "hello", params])
                      for number, params in [(0, []), (2**32 - 1, [{}]), (7, {}), (8, None)])
    for byte in stream:
        client.socket.send(bytes([byte]))
    assert [client.result(number)["protocol"] for number in (0, 2**32 - 1, 7, 8)] == [1] * 4


def test_a_client_that_has_finished_sending_still_gets_its_reply(project, client):
    with packs_held(project) as arrival:
        pid = client.call("hello")["pid"]
        request = client.send("pack", output=str(project.out))
        client.socket.shutdown(socket.SHUT_WR)
        arrival(pid)
    assert client.result(request)["errors"] == []
    assert client.read_to_end() == []


def test_a_notification_is_run_and_not_answered(project, client):
    client.call("subscribe", watch=False)
    client.socket.sendall(msgpack.packb([2, "pack", [{"output": str(project.out)}]]))
    assert client.event("finished")["report"]["errors"] == []
    client.call("hello")
    assert client.replies == {}


def test_a_bad_request_is_answered_and_the_connection_stays(client):
    assert client.error(client.send("pakc"))["code"] == "unknown_method"
    for method, params in [("pack", [1, 2]), (5, []), ("pack", [{1: 2}]), ("pack", [{"policy": "a\0b"}]),
                           ("pack", [{"padding": float("nan")}]), ("pack", [{"padding": 2**64 - 1}]),
                           ("pack", [{"padding": msgpack.ExtType(1, b"x")}]), ("pack", [{"output": "relative"}]),
                           ("cancel", [{"id": "1"}]), ("subscribe", [{"watch": 1}]), ("shutdown", [{"drain": "no"}])]:
        client.socket.sendall(msgpack.packb([0, 99, method, params]))
        assert client.error(99)["code"] == "bad_request", params
    assert client.call("status")["running"]


def test_subscribers_hear_of_another_clients_job(project, client):
    client.call("subscribe", watch=False)
    report = connect(project).call("pack", output=str(project.out))
    progress, finished = client.event("progress"), client.event("finished")
    assert progress["job"] == finished["job"]
    assert (finished["report"], finished["cause"], finished["own"]) == (report, "request", False)
    client.call("unsubscribe")
    client.call("pack", output=str(project.out))
    assert client.events == []


def test_questions_are_answered_during_a_pack(project, client):
    client.call("pack", output=str(project.out))
    with packs_held(project) as arrival:
        request = client.send("repack", output=str(project.out))
        arrival(client.call("hello")["pid"])
        assert client.call("outline", sprite="hero")["atlas"] == "art"
        assert queued(client) == [("running", 1)]
    assert client.result(request)["errors"] == []


@pytest.mark.parametrize("method", ["pack", "repack"])
def test_equal_requests_share_their_work(project, client, method):
    clients = [client] + [connect(project) for _ in range(3)]
    with packs_held(project):
        requests = [each.send(method, output=str(project.out)) for each in clients]
        wait_until(lambda: queued(client) == [("running", 1), ("queued", 3)])
    reports = [each.result(request) for each, request in zip(clients, requests)]
    assert client.call("status")["jobs_done"] == 2
    if method == "repack":
        assert reports == reports[:1] * 4
    else:
        assert sum(report["work"]["decoded"] for report in reports) == 1


@pytest.mark.parametrize("method", ["pack", "repack"])
def test_a_reply_reflects_a_write_that_the_running_job_missed(project, client, method):
    with packs_held(project) as arrival:
        first = client.send(method, output=str(project.out))
        arrival(client.call("hello")["pid"])
        project.write("late.png", noise(5, 5))
        second = client.send(method, output=str(project.out))
        client.call("hello")
    assert [client.result(request)["atlases"][0]["sprites"] for request in (first, second)] == [1, 2]


def test_cancel_withdraws_one_request_or_one_client_or_everything(project, client):
    other, idle = connect(project), connect(project)
    with packs_held(project):
        theirs = other.send("pack", output=str(project.out))
        other.call("hello")
        first, second, third = (client.send("pack", output=str(project.out), padding=n) for n in range(3))
        assert client.call("cancel", id=second) == {"cancelled": 1}
        assert client.call("cancel", job=client.call("status")["jobs"][-1]["job"]) == {"cancelled": 1}
        assert client.call("cancel") == {"cancelled": 1}
        assert {client.error(request)["code"] for request in (first, second, third)} == {"cancelled"}
        assert queued(client) == [("running", 1)]
        assert idle.call("cancel") == {"cancelled": 1}
        assert other.error(theirs)["code"] == "cancelled"
        wait_until(lambda: queued(client) == [])
    assert project.output_bytes() == {}
    assert client.call("pack", output=str(project.out))["errors"] == []


def test_tcp_answers_nothing_before_the_token(project, client):
    assert "port" not in client.call("status")
    started = project.json("start", "--tcp")
    address, token = ("127.0.0.1", started["port"]), Path(started["token_file"]).read_text()
    assert stat.S_IMODE(os.stat(started["token_file"]).st_mode) == 0o600 and len(token) == 64
    assert f" 0100007F:{started['port']:04X} " in Path("/proc/net/tcp").read_text()
    wrong = [("hello", {}), ("hello", {"token": token[:-1]}), ("hello", {"token": token[:-1] + "x"}),
             ("status", {"token": token}), ("hello", {"token": token, "more": "x" * 2000}), ("hello", 5)]
    for opening in [msgpack.packb([0, 1, method, [params]]) for method, params in wrong] + [b"GET / HTTP/1.1\r\n"]:
        stranger = Client(address)
        stranger.socket.sendall(opening)
        assert stranger.read_to_end() == [] and stranger.replies == {}

    silent = [Client(address) for _ in range(20)]
    editor = Client(address)
    hello, pack = editor.send("hello", token=token), editor.send("pack", output=str(project.out), target="x" * 60)
    assert editor.result(hello)["pid"] == started["pid"] and editor.result(pack)["errors"] == []
    assert silent[0].read_to_end() == []
    assert project.json("start", "--tcp")["port"] == started["port"]
    project.stop()
    assert not os.path.exists(started["token_file"])
