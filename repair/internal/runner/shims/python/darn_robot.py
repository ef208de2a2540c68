"""For Robot Framework: lists or selects the tests, and reports on them."""

import importlib
import re
from typing import Any

from darn_bridge import Json, log, relative, selection, settings

#: The selected tests that have not ended, in order.
waiting: "list[str]" = []
#: For each keyword and control structure that is running, its place if it is a call.
running: "list[Json | None]" = []
#: For each suite that is running, the tests in it that have passed. Its teardown can still fail them.
passed: "list[list[str]]" = []
#: The lines of the tests of each file and name. Robot lets several have one name.
namesakes: "dict[str, list[int]]" = {}


def identify(source: object, name: str, line: int) -> str:
    first = f"{relative(source)}::{name}"
    later = namesakes.get(first, [])[1:]
    return f"{first}::{later.index(line) + 2}" if line in later else first


def identify_test(test: Any) -> str:
    return identify(test.source, test.name, test.lineno)


def identify_running(attributes: Json) -> str:
    return identify(attributes["source"], attributes["originalname"], attributes["lineno"])


class Selection:
    """A pre-run modifier."""

    def visit_suite(self, suite: Any) -> None:
        for test in suite.tests:
            namesakes.setdefault(f"{relative(test.source)}::{test.name}", []).append(test.lineno)
        if selection is None:
            log(tests=[self.describe(test) for test in suite.tests])
        suite.tests = [test for test in suite.tests if identify_test(test) in (selection or [])]
        waiting.extend(identify_test(test) for test in suite.tests)
        for child in suite.suites:
            self.visit_suite(child)
        suite.suites = [child for child in suite.suites if child.test_count]

    def describe(self, test: Any) -> Json:
        return {
            "id": identify_test(test),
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
        passed.append([])
        if waiting:
            log(begin=waiting[0], scope=relative(attributes["source"]) or ".")

    def end_suite(self, _name: str, attributes: Json) -> None:
        tests = passed.pop()
        teardown = re.search(r"(?:^S|Also s)uite teardown failed:\n(.*)", attributes["message"], re.DOTALL)
        if teardown:
            error = "Suite teardown failed: " + teardown[1].split("\nStacktrace:")[0]
            for test in tests:
                log(id=test, result={"passed": False, "error": error})
        elif passed:
            passed[-1].extend(tests)

    def start_test(self, _name: str, attributes: Json) -> None:
        log(begin=identify_running(attributes))

    def end_test(self, _name: str, attributes: Json) -> None:
        test = identify_running(attributes)
        if test in waiting:
            waiting.remove(test)
        if attributes["status"] == "PASS":
            passed[-1].append(test)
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
