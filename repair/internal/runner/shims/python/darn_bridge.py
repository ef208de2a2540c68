"""The run's settings, and the connection to darn: lines of JSON over loopback."""

import functools
import itertools
import json
import os
import socket
from collections.abc import Callable
from typing import Any, TextIO

Json = dict[str, Any]

settings: Json = json.loads(os.environ["DARN_HARNESS"])
_ids = itertools.count(1)

with open(settings["selection"], encoding="utf-8") as _file:
    #: The ids of the tests to run, or None if they are only to be listed.
    selection: "list[str] | None" = json.load(_file)


@functools.cache
def _connection() -> "tuple[socket.socket, TextIO]":
    port, token = settings["bridge"].split(":")
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.settimeout(None)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(f"{token}\n".encode())
    return connection, connection.makefile(encoding="utf-8")


def converse(message: Json, answer: "Callable[[Json], Json] | None" = None) -> None:
    """Sends a message, and answers darn's requests about it until darn says to resume."""
    connection, lines = _connection()
    number = next(_ids)
    connection.sendall(json.dumps({"id": number, **message}).encode() + b"\n")
    for line in lines:
        request = json.loads(line)
        if request["id"] != number:
            continue
        if request["op"] == "resume" or not answer:
            return
        connection.sendall(json.dumps({"id": number, "reply": answer(request["arg"])}).encode() + b"\n")
    os._exit(1)  # without darn there is nobody to stop this run


def log(**entry: object) -> None:
    converse({"log": entry})


def relative(path: object) -> "str | None":
    """Returns a file's path in the project, or None for one that is not the project's own."""
    name = os.path.relpath(str(path), settings["root"])
    return None if name.startswith("..") or "site-packages" in name or not os.path.isabs(str(path)) else name
