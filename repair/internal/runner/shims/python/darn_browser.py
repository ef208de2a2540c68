"""For Robot Framework's Browser library: sets the browser and the address, and lets darn direct its keywords."""

import contextlib
import datetime
from collections.abc import Callable, Iterator
from typing import Any

import darn_chromium
from Browser import Browser, SupportedBrowsers
from Browser.utils.data_types import KeyAction, SelectAttribute
from darn_bridge import Attempts, Json, converse, settings
from darn_keyword import Keyword

#: The arguments that each browser got, by those that it was asked for with, so that the library can reuse it.
launched: "dict[str, list[str]]" = {}
tabs: "dict[str, Json | None]" = {}


def chromium(given: Json) -> Json:
    key = repr(given)
    if key not in launched or given.get("reuse_existing") is False or "userDataDir" in given:
        launched[key] = darn_chromium.arguments(given.get("args"))
    options = {"browser": SupportedBrowsers.chromium, "headless": True, "channel": None}
    return {**options, "executablePath": settings["browser"], "args": launched[key]}


def tab_of(library: Any) -> "Json | None":
    page = library.switch_page("CURRENT") if settings["observe"] and library.get_page_ids() else None
    if page and not tabs.get(page):
        tabs[page] = darn_chromium.watch(library.get_url())
    return tabs.get(page or "")


def navigate(keyword: Keyword) -> Any:
    """Runs a keyword that may start a browser or open an address."""
    library, name, url = keyword.library, keyword.name, keyword.given.get("url")
    if name in ("new_browser", "new_persistent_context"):
        result = keyword.changed(**chromium(keyword.given), **({"url": None} if url else {}))
    elif name in ("open_browser", "connect_to_browser"):
        result = library.new_browser(**chromium({}))
        if name == "open_browser":
            library.new_page()
    elif name != "go_to":
        if not library.get_browser_ids():
            library.new_browser(**chromium({}))
        base = keyword.given.get("baseURL")
        result = keyword.changed(**({"baseURL": darn_chromium.aim(base)} if base else {"url": None} if url else {}))
    if url:
        # The tab is watched before it loads anything.
        tab_of(library)
        if name == "go_to":
            return keyword.changed(url=darn_chromium.aim(url))
        waiting = {"wait_until": keyword.given["wait_until"]} if "wait_until" in keyword.given else {}
        library.go_to(darn_chromium.aim(url), **waiting)
    return result


@contextlib.contextmanager
def limited(library: Any, milliseconds: "int | None") -> Iterator[None]:
    usual = library.timeout
    library.set_browser_timeout(datetime.timedelta(milliseconds=milliseconds or usual))
    try:
        yield
    finally:
        library.set_browser_timeout(datetime.timedelta(milliseconds=usual))


def take(library: Any, action: Json) -> Any:
    """Carries out a step that is not in the test."""
    value = action.get("value", "")
    selector = action["chain"][0]["arg"]["text"] if action.get("chain") else ""
    on_element: dict[str, Callable[[], Any]] = {
        "click": lambda: library.click(selector),
        "dblclick": lambda: library.click_with_options(selector, clickCount=2),
        "hover": lambda: library.hover(selector),
        "check": lambda: library.check_checkbox(selector),
        "scrollIntoViewIfNeeded": lambda: library.scroll_to_element(selector),
        "scrollDown": lambda: library.evaluate_javascript(selector, darn_chromium.SCROLL),
        "fill": lambda: library.fill_text(selector, value),
        "selectOption": lambda: library.select_options_by(selector, SelectAttribute.label, value),
        "press": lambda: library.press_keys(selector, value),
    }
    on_page: dict[str, Callable[[], Any]] = {
        "press": lambda: library.keyboard_key(KeyAction.press, value),
        "goto": lambda: library.go_to(value),
        "goBack": library.go_back,
    }
    step = (on_element if selector else on_page).get(action["method"])
    if not step:
        raise ValueError(f"darn cannot take the step {action['method']} in the Browser library")
    return step()


def direct(keyword: Keyword, tab: Json, stack: "list[Json]") -> None:
    library = keyword.library

    def hits(chain: "list[Json]") -> Any:
        with contextlib.suppress(Exception):  # a navigation, or a selector that does not parse
            selector = " >> ".join(link["arg"]["text"] for link in chain)
            if library.get_element_count(selector):
                return library.evaluate_javascript(selector, darn_chromium.HITS, all_elements=True)
        return []

    def act(given: Json) -> Any:
        with limited(library, given["limit"]):
            return take(library, given["action"])

    def perform(plan: Json) -> Json:
        selector = plan["changes"].get("0", keyword.given["selector"])
        with limited(library, plan["timeout"]):
            if plan["trial"]:
                return Attempts(lambda _: library.click_with_options(selector, trial=True)).perform({})
            effect = keyword.attempts.perform(plan)
            if not effect["ok"] and keyword.name == "get_text" and library.get_element_count(selector) == 1:
                effect["received"] = [library.get_text(selector)[:500]]
            return effect

    timeout = keyword.given.get("timeout")
    milliseconds = timeout.total_seconds() * 1000 if isinstance(timeout, datetime.timedelta) else library.timeout
    call = {**keyword.describe(), "timeout": int(milliseconds), "strict": library.strict_mode, "stack": stack}
    converse(
        {"call": call, "tab": tab},
        perform=perform,
        resolve=lambda chains: [hits(chain) for chain in chains],
        act=Attempts(act).perform,
    )


def install(callers: "Callable[[], list[Json]]") -> None:
    run_keyword = Browser.run_keyword
    opening = "new_browser new_persistent_context open_browser connect_to_browser new_context new_page go_to"

    def directed(library: Any, name: str, args: "tuple[Any, ...]", kwargs: "Json | None" = None) -> Any:
        keyword = Keyword(run_keyword, library, name, args, kwargs)
        if name in opening.split():
            return navigate(keyword)
        selector = keyword.given.get("selector") if keyword.params[:1] == ["selector"] else None
        if isinstance(selector, str) and not (">>>" in selector or "element=" in selector or library.selector_prefix):
            tab = tab_of(library)
            if tab:
                direct(keyword, tab, callers())
        return keyword.attempts.outcome()

    directed.__annotations__ = {}  # Robot reads them, and expects none for self
    Browser.run_keyword = directed
