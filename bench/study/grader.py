"""A listener for Robot that writes to used.jsonl which of the marked elements each test uses."""

import json
from typing import Any

from SeleniumLibrary.locators import ElementFinder

ROBOT_LISTENER_API_VERSION = 2

used: list[str] = []
find = ElementFinder.find


def noting(finder: Any, *args: Any, **kwargs: Any) -> Any:
    found = find(finder, *args, **kwargs)
    mark = found.get_property("studyCase") if hasattr(found, "get_property") else None
    if mark and mark not in used:
        used.append(mark)
    return found


ElementFinder.find = noting


def end_test(name: str, attributes: dict[str, Any]) -> None:
    with open("used.jsonl", "a") as file:
        print(json.dumps({"title": name, "passed": attributes["status"] == "PASS", "used": used}), file=file)
    used.clear()
