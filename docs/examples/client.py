"""Packs a project and prints a sprite's outline. Usage: client.py PROJECT SPRITE"""
import json
import socket
import subprocess
import sys
from typing import Any

import msgpack

started = subprocess.run(["atlasctl", "start", sys.argv[1], "--json"], stdout=subprocess.PIPE, check=True)
daemon = socket.socket(socket.AF_UNIX)
daemon.connect(json.loads(started.stdout)["socket"])
replies = msgpack.Unpacker(daemon.makefile("rb", buffering=0))


def call(method: str, **params: Any) -> Any:
    daemon.sendall(msgpack.packb([0, 1, method, [params]]))
    _, _, error, result = next(replies)
    return sys.exit(error["message"]) if error else result


for fault in call("pack")["errors"]:
    print(fault.get("path", "pack"), fault["message"], sep=": ", file=sys.stderr)
sprite = call("outline", sprite=sys.argv[2])
print(sprite["image"], sprite["outline"])
