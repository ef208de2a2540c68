"""For Playwright's two APIs: sets the browser and the address, and lets darn direct each use of a locator."""

import contextlib
import functools
import inspect
import json
import re
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import darn_async
import darn_chromium
import darn_playwright_uses as uses
from darn_async import finish, stack
from darn_bridge import Attempts, Json, converse, settings
from playwright import async_api, sync_api

APIS: "tuple[Any, ...]" = (sync_api, async_api)
ROOTS = (sync_api.Page, sync_api.Frame, async_api.Page, async_api.Frame)
LINKS = ["locator", "frame_locator", "filter", "nth", "and_", "or_"]
LINKS += ["get_by_" + what for what in ("role", "text", "label", "placeholder", "alt_text", "title", "test_id")]
PROPERTIES = ["first", "last", "content_frame", "owner"]

test_id = "data-testid"


class Origin(NamedTuple):
    """The page or frame that a locator starts from, and the calls that built it."""

    root: Any
    chain: "list[Json]"


def origin_of(made: object) -> "Origin | None":
    return Origin(made, []) if isinstance(made, ROOTS) else getattr(made, "darn_origin", None)


def encode(value: object) -> Json:
    if isinstance(value, str):
        return {"kind": "string", "text": value}
    if isinstance(value, re.Pattern):
        return {"kind": "regexp", "text": value.pattern, "flags": "i" if value.flags & re.IGNORECASE else ""}
    if isinstance(value, int):
        return {"kind": "literal", "text": json.dumps(value)}
    origin = origin_of(value)
    if not origin:
        raise TypeError("not a value that a locator takes")
    return {"kind": "nested", "chain": origin.chain}


def link(method: str, args: "tuple[Any, ...]", kwargs: Json) -> Json:
    options = [{"name": uses.camel(name), "value": encode(v)} for name, v in kwargs.items() if v is not None]
    return {
        "method": uses.camel(method),
        "arg": encode(args[0]) if args else {},
        "options": options,
        "stack": stack(),
    }


def build(root: Any, chain: "list[Json]") -> Any:
    def decode(value: Json) -> Any:
        text = value.get("text", "")
        if value["kind"] == "nested":
            return build(root, value["chain"])
        if value["kind"] == "regexp":
            return re.compile(text, re.IGNORECASE if "i" in value.get("flags", "") else 0)
        return json.loads(text) if value["kind"] == "literal" else text

    made = root
    for call in chain:
        name = uses.snake(call["method"])
        made = getattr(made, name + "_" if name in ("and", "or") else name)
        if name not in PROPERTIES:
            args = [decode(call["arg"])] if call.get("arg") else []
            made = made(*args, **{uses.snake(o["name"]): decode(o["value"]) for o in call.get("options") or []})
    return made


def tab_of(page: Any) -> "Json | None":
    if not getattr(page, "darn_tab", None) and settings["observe"]:
        page.darn_tab = darn_chromium.watch(page.url, test_id)
    return getattr(page, "darn_tab", None)


def pause(origin: Origin, step: Json, run: "Callable[[Json], Any]") -> Any:
    """Hands a use to darn, and returns or raises what its last performance did."""
    root = origin.root
    page = getattr(root, "page", root)
    attempts = Attempts(run)

    def hits(chain: "list[Json]") -> Any:
        with contextlib.suppress(sync_api.Error):  # no such frame, a navigation, or a selector that does not parse
            built = build(root, chain)
            return finish(getattr(built, "owner", built).evaluate_all(darn_chromium.HITS))
        return []

    def act(given: Json) -> Any:
        action = given["action"]
        values = [action.get("value", "")] if action["method"] in ("fill", "selectOption", "press") else []
        if not action.get("chain"):
            raise ValueError(f"darn cannot write the step {action['method']} in Python")
        method = getattr(build(root, action["chain"]), uses.snake(action["method"]))
        return finish(method(*values, timeout=given["limit"]))

    tab = tab_of(page)
    if tab:
        converse(
            {"step": {**step, "chain": origin.chain, "stack": stack()}, "tab": tab},
            perform=lambda plan: uses.with_received(attempts.perform(plan)),
            resolve=lambda chains: [hits(chain) for chain in chains],
            act=Attempts(act).perform,
            # Playwright calls the suite's routes and listeners only while it is waiting.
            attend=lambda _: finish(page.wait_for_timeout(1)),
        )
    return attempts.outcome()


#: Its field "inner" is set while Playwright or darn is the caller, and not the test.
thread = threading.local()


def wrap(owner: Any, name: str, replacement: "Callable[..., Any]") -> None:
    """Replaces a method or a property, for calls that come from a test."""
    member = getattr(owner, name, None)
    original: Any = member.fget if isinstance(member, property) else member
    if not original:
        return

    @functools.wraps(original)
    def finished(*args: Any, **kwargs: Any) -> Any:
        return finish(original(*args, **kwargs))

    @functools.wraps(original)
    def wrapped(self: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(thread, "inner", False) or darn_async.current.get():
            return original(self, *args, **kwargs)
        if inspect.iscoroutinefunction(original):
            return darn_async.in_thread(lambda: replacement(finished, self, args, kwargs))
        thread.inner = True
        try:
            return replacement(original, self, args, kwargs)
        finally:
            thread.inner = False

    setattr(owner, name, property(wrapped) if isinstance(member, property) else wrapped)


def making(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    made, origin = original(self, *args, **kwargs), origin_of(self)
    with contextlib.suppress(TypeError):  # then its uses run as they are
        if origin:
            made.darn_origin = Origin(origin.root, [*origin.chain, link(original.__name__, args, kwargs)])
    return made


def limit(origin: Origin, kwargs: Json) -> int:
    page = getattr(origin.root, "page", origin.root)
    usual = getattr(page, "darn_timeout", None) or getattr(page.context, "darn_timeout", None)
    return int(kwargs.get("timeout") or usual or 30_000)


def planned(original: Any, kwargs: Json, plan: Json) -> Json:
    """Returns the named arguments for a performance, of those that the method has."""
    return {**kwargs, **{n: plan[n] for n in ("timeout", "trial") if plan.get(n) and n in original.__annotations__}}


def using(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    origin = origin_of(self)
    if not origin:
        return original(self, *args, **kwargs)

    def run(plan: Json) -> Any:
        target = build(origin.root, plan["chain"]) if plan.get("chain") else self
        return original(target, *args, **planned(original, kwargs, plan))

    result = pause(origin, {**uses.use(original.__name__, args, kwargs), "timeout": limit(origin, kwargs)}, run)
    for i, item in enumerate(result if original.__name__ == "all" else []):
        item.darn_origin = Origin(origin.root, [*origin.chain, {"method": "nth", "arg": encode(i)}])
    return result


def using_selector(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    """Takes page.click("#save") and its like."""
    if not args:
        return original(self, **kwargs)
    origin = Origin(self, [{**link("locator", args[:1], {}), "via": uses.camel(original.__name__)}])

    def run(plan: Json) -> Any:
        selector = plan["chain"][0]["arg"]["text"] if plan.get("chain") else args[0]
        return original(self, selector, *args[1:], **planned(original, kwargs, plan))

    step = {**uses.use(original.__name__, args[1:], kwargs), "strict": False, "timeout": limit(origin, kwargs)}
    return pause(origin, step, run)


def expecting(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    made = original(self, *args, **kwargs)
    if args and isinstance(args[0], (sync_api.Locator, async_api.Locator)):
        made.darn_origin = origin_of(args[0])
    return made


def matching(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    origin = origin_of(self)
    if not origin:
        return original(self, *args, **kwargs)
    api = APIS[isinstance(self, async_api.LocatorAssertions)]

    def run(plan: Json) -> Any:
        target = api.expect(build(origin.root, plan["chain"])) if plan.get("chain") else self
        given = (plan["wording"], *args[1:]) if plan.get("wording") else args
        return original(target, *given, **planned(original, kwargs, plan))

    timeout = int(kwargs.get("timeout") or getattr(api.expect, "_timeout", None) or 5000)
    return pause(origin, {**uses.expectation(original.__name__, args, kwargs), "timeout": timeout}, run)


def launching(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    if self.name == "chromium":
        own = darn_chromium.arguments(kwargs.get("args"))
        kwargs = {**kwargs, "executable_path": settings["browser"], "channel": None, "headless": True, "args": own}
    return original(self, *args, **kwargs)


def going(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    tab_of(self)
    return original(self, darn_chromium.aim(args[0] if args else kwargs.pop("url")), **kwargs)


def timing(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    self.darn_timeout = args[0] if args else kwargs["timeout"]
    return original(self, *args, **kwargs)


def naming(original: Any, self: Any, args: "tuple[Any, ...]", kwargs: Json) -> Any:
    global test_id
    test_id = args[0] if args else kwargs["attribute_name"]
    return original(self, *args, **kwargs)


def install() -> None:
    for api in APIS:
        install_in(api)


def install_in(api: Any) -> None:
    wrap(api.BrowserType, "launch", launching)
    wrap(api.BrowserType, "launch_persistent_context", launching)
    wrap(api.Page, "goto", going)
    if settings["observe"]:
        wrap(api.Selectors, "set_test_id_attribute", naming)
        wrap(type(api.expect), "__call__", expecting)
        for owner in (api.Page, api.BrowserContext):
            wrap(owner, "set_default_timeout", timing)
        for name in LINKS + PROPERTIES:
            for owner in (api.Page, api.Frame, api.Locator, api.FrameLocator):
                wrap(owner, name, making)
        for name in uses.KINDS:
            wrap(api.Locator, name, using)
            for owner in () if name in uses.WITHOUT_SELECTOR else (api.Page, api.Frame):
                wrap(owner, name, using_selector)
        for name in dir(api.LocatorAssertions):
            if name.startswith(("to_", "not_to_")):
                wrap(api.LocatorAssertions, name, matching)
