"""Lets darn direct the keywords of Robot Framework's AppiumLibrary."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import darn_appium
from AppiumLibrary import AppiumLibrary
from darn_bridge import Json, converse, settings
from darn_keyword import Keyword
from robot.utils import timestr_to_secs

#: Whether a keyword is running. Those that it calls are not the test's.
inside = False


def direct(name: str, method: "Callable[..., Any]", callers: "Callable[[], list[Json]]") -> "Callable[..., Any]":
    params = list(inspect.signature(method).parameters)[1:]

    def run(library: Any, _name: str, args: "tuple[Any, ...]", kwargs: Json) -> Any:
        return method(library, *args, **kwargs)

    @functools.wraps(method)
    def directed(library: Any, *args: Any, **kwargs: Any) -> Any:
        global inside
        if inside or not library._cache.current:
            return method(library, *args, **kwargs)
        keyword = Keyword(run, library, name, args, kwargs, params)
        seconds = timestr_to_secs(keyword.given.get("timeout") or library._timeout_in_secs)
        call = {
            **keyword.describe(),
            "session": library._cache.current.session_id,
            "timeout": int(seconds * 1000) if "timeout" in params else 0,
            "stack": callers(),
        }
        inside = True
        try:
            converse({"call": call}, perform=keyword.attempts.perform)
            return keyword.attempts.outcome()
        finally:
            inside = False

    return directed


def install(callers: "Callable[[], list[Json]]") -> None:
    darn_appium.install(locate=False)
    for name, method in inspect.getmembers(AppiumLibrary, inspect.isfunction):
        first = list(inspect.signature(method).parameters)[1:2]
        if settings["observe"] and not name.startswith("_") and first in (["locator"], ["text"], ["element"]):
            setattr(AppiumLibrary, name, direct(name, method, callers))
