"""For the frameworks that start a browser through Playwright: which one they start, where it goes, and its tabs."""

import http.client
import json
import pathlib
import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

from darn_bridge import Json, converse, log, settings


def _function(name: str) -> str:
    return (pathlib.Path(__file__).parent.parent / name).read_text("utf-8").split("module.exports = ")[1].strip(";\n")


#: Functions of JavaScript: one describes the elements that a locator finds, and one scrolls in an element.
HITS, SCROLL = _function("hits.cjs"), _function("scroll.cjs")

_ports: "list[int]" = []
_claimed: "set[str]" = set()


def arguments(own: "list[str] | None") -> "list[str]":
    """Returns the arguments for one more browser."""
    if not settings["observe"]:
        return list(own or [])
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        _ports.append(free.getsockname()[1])
    kept = [arg for arg in own or [] if not arg.startswith("--remote-debugging-port")]
    # With every frame in the page's own process, one connection reads them all.
    return [*kept, f"--remote-debugging-port={_ports[-1]}", "--disable-site-isolation-trials"]


def aim(url: str) -> str:
    """Returns the address to open in place of one that a test asks for, and tells darn of its origin."""
    parts, deployment = urlsplit(url), urlsplit(settings["url"])
    if f"{parts.scheme}://{parts.netloc}" in (settings["origins"] or []):
        parts = parts._replace(scheme=deployment.scheme, netloc=deployment.netloc)
        url = parts.geturl()
    if parts.scheme in ("http", "https"):
        log(opened=url)
    return url


def _targets() -> "Iterator[tuple[int, Json]]":
    for port in reversed(_ports):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
        try:
            connection.request("GET", "/json/list")
            yield from ((port, target) for target in json.load(connection.getresponse()))
        except OSError:
            continue  # that browser has been closed
        finally:
            connection.close()


def watch(url: str, test_id: str = "data-testid") -> "Json | None":
    """Has darn watch the newest tab at an address that it does not know yet, and returns that."""
    for port, target in _targets():
        if target["type"] == "page" and target["url"] == url and target["id"] not in _claimed:
            _claimed.add(target["id"])
            tab = {"port": port, "target": target["id"], "testId": test_id}
            converse({"call": {"watch": True}, "tab": tab})
            return tab
    return None
