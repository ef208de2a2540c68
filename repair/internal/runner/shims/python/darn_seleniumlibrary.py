"""Lets darn direct the keywords of Robot Framework's SeleniumLibrary."""

import datetime
from collections.abc import Callable
from typing import Any

import darn_selenium
from darn_bridge import Json, converse, settings
from darn_keyword import Keyword
from SeleniumLibrary import SeleniumLibrary


def is_custom(library: Any, locator: object) -> bool:
    """Reports whether a locator has a strategy that only the suite's own code can resolve."""
    finder = library._element_finder
    if not isinstance(locator, str):
        return False
    strategy = finder._parse_locator(locator)[0].lower().replace(" ", "")
    return strategy == "sclocator" or strategy not in [s.lower().replace(" ", "") for s in finder._default_strategies]


def install(callers: "Callable[[], list[Json]]") -> None:
    run_keyword = SeleniumLibrary.run_keyword

    def directed(library: Any, name: str, args: "tuple[Any, ...]", kwargs: "Json | None" = None) -> Any:
        keyword = Keyword(run_keyword, library, name, args, kwargs)
        given, locates = keyword.given, keyword.params[:1] in (["locator"], ["text"])
        if locates and library._drivers.current and not is_custom(library, given.get("locator")):
            timeout = given.get("timeout")
            seconds = timeout.total_seconds() if isinstance(timeout, datetime.timedelta) else library.timeout
            call = {
                **keyword.describe(),
                "session": library.driver.session_id,
                "timeout": int(seconds * 1000) if "timeout" in keyword.params else 0,
                "limit": given.get("limit") if isinstance(given.get("limit"), int) else None,
                "stack": callers(),
            }
            converse({"call": call}, perform=keyword.attempts.perform)
        return keyword.attempts.outcome()

    darn_selenium.install(locate=False)
    if settings["observe"]:
        directed.__annotations__ = {}  # Robot reads them, and expects none for self
        SeleniumLibrary.run_keyword = directed
