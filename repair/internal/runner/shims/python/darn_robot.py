"""For Robot Framework: lists or selects the tests, reports on them, and lets darn direct SeleniumLibrary's keywords."""

import datetime
import re
from typing import Any

import darn_selenium
from darn_bridge import Json, converse, log, relative, selection, settings
from SeleniumLibrary import SeleniumLibrary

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


def is_custom(library: Any, locator: object) -> bool:
    """Reports whether a locator has a strategy that only the suite's own code can resolve."""
    finder = library._element_finder
    if not isinstance(locator, str):
        return False
    strategy = finder._parse_locator(locator)[0].lower().replace(" ", "")
    return strategy == "sclocator" or strategy not in [s.lower().replace(" ", "") for s in finder._default_strategies]


run_keyword = SeleniumLibrary.run_keyword


def directed(library: Any, name: str, args: "tuple[Any, ...]", kwargs: "Json | None" = None) -> Any:
    params = [p if isinstance(p, str) else p[0] for p in library.get_keyword_arguments(name)]
    given = {**dict(zip(params, args, strict=False)), **(kwargs or {})}
    locates = params[:1] in (["locator"], ["text"])
    if not locates or not library._drivers.current or is_custom(library, given.get("locator")):
        return run_keyword(library, name, args, kwargs)
    outcomes: list[tuple[Any, Exception | None]] = []

    def perform(plan: Json) -> Json:
        changes = {params[int(i)]: value for i, value in plan["changes"].items()}
        if plan["timeout"] and "timeout" in params:
            changes["timeout"] = datetime.timedelta(milliseconds=plan["timeout"])
        positional = [changes.pop(params[i], arg) if i < len(params) else arg for i, arg in enumerate(args)]
        named = {**(kwargs or {}), **changes}
        try:
            result = None if plan["skip"] else run_keyword(library, name, tuple(positional), named)
        except Exception as error:
            outcomes.append((None, error))
            return {"ok": False, "error": str(error).split("\nStacktrace:")[0][:4000]}
        outcomes.append((result, None))
        return {"ok": True}

    timeout = given.get("timeout")
    seconds = timeout.total_seconds() if isinstance(timeout, datetime.timedelta) else library.timeout
    call = {
        "session": library.driver.session_id,
        "keyword": name,
        "args": [given.get(p) if isinstance(given.get(p), str) else None for p in params],
        "timeout": int(seconds * 1000) if "timeout" in params else 0,
        "limit": given.get("limit") if isinstance(given.get("limit"), int) else None,
        "stack": callers(),
    }
    converse({"call": call}, perform)
    if not outcomes:
        return run_keyword(library, name, args, kwargs)
    result, error = outcomes[-1]
    if error:
        raise error
    return result


darn_selenium.install(locate=False)
if settings["observe"]:
    directed.__annotations__ = {}  # Robot reads them, and expects none for self
    SeleniumLibrary.run_keyword = directed
