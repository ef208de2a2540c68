"""A pytest plugin that lists or selects the tests, and tells darn when each one begins and how it ends."""

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

import pytest
from darn_bridge import log, relative, selection, settings

importlib.import_module(settings["library"]).install()

current = ""
errors: "list[str]" = []
ran = False


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: Any) -> None:
    # One test at a time, once each, and no --last-failed.
    for name, value in {"numprocesses": 0, "dist": "no", "reruns": 0, "maxfail": 0, "lf": False, "timeout": 0}.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        log(error=f"{report.nodeid}: {report.longreprtext[-4000:]}")


def describe(item: Any) -> "dict[str, Any]":
    file, line = relative(item.path), (item.location[1] or 0) + 1
    marks = [mark.name for mark in item.iter_markers()]
    return {
        "id": item.nodeid,
        "title": item.name,
        "groups": item.nodeid.split("[")[0].split("::")[1:-1],
        "file": file,
        "line": line if item.path.match(item.location[0]) else 0,
        "browser": getattr(item, "callspec", None) and item.callspec.params.get("browser_name"),
        "tags": marks,
        "skipped": "skip" in marks,
    }


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: "list[Any]") -> None:
    if selection is None:
        log(tests=[describe(item) for item in items])
    items[:] = [item for item in items if item.nodeid in (selection or [])]


def pytest_runtest_logstart(nodeid: str) -> None:
    global current, ran
    current, ran = nodeid, False
    errors.clear()
    log(begin=nodeid)


@contextlib.contextmanager
def shared(scope: "str | None") -> Iterator[None]:
    log(begin=current, scope=scope)
    try:
        yield
    finally:
        log(begin=current)


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: Any) -> Iterator[None]:
    if fixturedef.scope == "function":
        yield
    else:
        with shared(relative(request.node.path) or "."):
            yield


def pytest_runtest_logreport(report: Any) -> None:
    global ran
    ran = ran or (report.when == "call" and (not report.skipped or hasattr(report, "wasxfail")))
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        errors.append((crash.message if crash else report.longreprtext).split("\nStacktrace:")[0][:8000])
    if report.when == "teardown" and (ran or errors):
        log(id=report.nodeid, result={"passed": not errors, "error": "\n\n".join(errors)})


def pytest_sessionfinish() -> None:
    log(end=True)
