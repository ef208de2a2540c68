"""For Robot Framework: lists or selects the tests, and reports on them."""

import importlib
import re
from typing import Any

from darn_bridge import Json, log, relative, selection, settings

#: The selected tests that have not ended, in order.
waiting: "list[str]" = []
#: For each keyword and control structure that is running, its place if it is a call.
running: "list[Json | None]" = []


def identify(source: object, name: str) -> str:
    return f"{relative(source)}::{name}"


class Selection:
    """A pre-run modifier."""

    def visit_suite(self, suite: Any) -> None:
        if selection is None:
            log(tests=[self.describe(test) for test in suite.tests])
        suite.tests = [test for test in suite.tests if identify(test.source, test.name) in (selection or [])]
        waiting.extend(identify(test.source, test.name) for test in suite.tests)
        for child in suite.suites:
            self.visit_suite(child)
        suite.suites = [child for child in suite.suites if child.test_count]

    def describe(self, test: Any) -> Json:
        return {
            "id": identify(test.source, test.name),
            "title": test.name,
            "file": relative(test.source),
            "line": test.lineno,
            "tags": list(test.tags),
            "skipped": "robot:skip" in test.tags or "robot:exclude" in test.tags,
        }


class Listener:
    # Robot 6 tells of keywords only in this version of the interface.
    ROBOT_LISTENER_API_VERSION = 2

    def start_suite(self, _name: str, attributes: Json) -> None:
        if waiting:
            log(begin=waiting[0], scope=relative(attributes["source"]) or ".")

    def start_test(self, _name: str, attributes: Json) -> None:
        log(begin=identify(attributes["source"], attributes["originalname"]))

    def end_test(self, _name: str, attributes: Json) -> None:
        test = identify(attributes["source"], attributes["originalname"])
        if test in waiting:
            waiting.remove(test)
        if attributes["status"] != "SKIP":
            error = re.sub(r"^(Parent suite s|S)etup failed:\n", "", attributes["message"]).split("\nStacktrace:")[0]
            log(id=test, result={"passed": attributes["status"] == "PASS", "error": error})

    def start_keyword(self, _name: str, attributes: Json) -> None:
        file, line = relative(attributes["source"]), attributes["lineno"] or 0
        is_call = attributes["type"] in ("KEYWORD", "SETUP", "TEARDOWN")
        running.append({"file": file, "line": line} if is_call and file and line > 0 else None)

    def end_keyword(self, _name: str, _attributes: Json) -> None:
        running.pop()

    def close(self) -> None:
        log(end=True)


def callers() -> "list[Json]":
    sites = [site for site in reversed(running) if site]
    return [site for i, site in enumerate(sites) if site not in sites[:i]]


importlib.import_module(settings["library"]).install(callers)
