"""The run's settings, and the connection to darn: lines of JSON over loopback."""

import inspect
import itertools
import json
import os
import socket
import threading
from collections.abc import Callable
from typing import Any, TextIO

Json = dict[str, Any]

settings: Json = json.loads(os.environ["DARN_HARNESS"])
_ids = itertools.count(1)

with open(settings["selection"], encoding="utf-8") as _file:
    #: The ids of the tests to run, or None if they are only to be listed.
    selection: "list[str] | None" = json.load(_file)

_own = threading.local()


def _connect() -> "tuple[socket.socket, TextIO]":
    port, token = settings["bridge"].split(":")
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.settimeout(None)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(f"{token}\n".encode())
    return connection, connection.makefile(encoding="utf-8")


def converse(message: Json, **answers: "Callable[[Any], object]") -> None:
    """Sends a message, and answers darn's requests about it until darn says to resume."""
    if not hasattr(_own, "connection"):
        _own.connection = _connect()
    connection, lines = _own.connection
    number = next(_ids)
    connection.sendall(json.dumps({"id": number, **message}).encode() + b"\n")
    for line in lines:
        request = json.loads(line)
        if request["id"] != number:
            continue
        if request["op"] == "resume":
            return
        try:
            reply = answers[request["op"]](request["arg"])
        except Exception:
            reply = None  # the page is closed, or the framework has no such thing
        connection.sendall(json.dumps({"id": number, "reply": reply}).encode() + b"\n")
    os._exit(1)  # without darn there is nobody to stop this run


class Attempts:
    """The performances of one step. run takes darn's plan for one, and an empty plan for the step as it is written."""

    def __init__(self, run: "Callable[[Json], Any]") -> None:
        self.run = run
        self.last: tuple[Any, Exception | None] | None = None

    def perform(self, plan: Json) -> Json:
        result, failure = None, None
        try:
            result = None if plan.get("skip") else self.run(plan)
        except Exception as error:
            failure = error
        if not plan.get("trial"):
            self.last = (result, failure)
        return {"ok": False, "error": str(failure).split("\nStacktrace:")[0][:4000]} if failure else {"ok": True}

    def outcome(self) -> Any:
        """Returns or raises what the last performance did. With none, the step runs now."""
        result, failure = self.last or (self.run({}), None)
        if failure:
            raise failure
        return result


def log(**entry: object) -> None:
    converse({"log": entry})


def relative(path: object) -> "str | None":
    """Returns a file's path in the project, or None for one that is not the project's own."""
    name = os.path.relpath(str(path), settings["root"])
    return None if name.startswith("..") or "site-packages" in name or not os.path.isabs(str(path)) else name


def callers() -> "list[Json]":
    sites = []
    frame = inspect.currentframe()
    while frame:
        file = relative(frame.f_code.co_filename)
        if file:
            sites.append({"file": file, "line": frame.f_lineno})
        frame = frame.f_back
    return sites
