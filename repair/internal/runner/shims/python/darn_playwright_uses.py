"""What each of Playwright's methods does with its element, in darn's terms."""

import json
import re
from typing import Any

from darn_bridge import Json

NEEDS_SIGHT = "click dblclick tap hover check uncheck clear select_text set_checked select_option drag_to fill"
TYPES = "fill type press_sequentially"
LISTS = "count all all_text_contents all_inner_texts evaluate_all"
KINDS = {
    name: kind
    for kind, names in [
        ("act", f"{NEEDS_SIGHT} {TYPES} focus blur scroll_into_view_if_needed press set_input_files dispatch_event"),
        ("assert", "text_content inner_text inner_html input_value is_checked is_disabled is_editable is_enabled"),
        ("assert", "bounding_box wait_for wait_for_selector get_attribute evaluate"),
        ("glance", f"is_visible is_hidden {LISTS}"),
    ]
    for name in names.split()
}
#: A page or frame has these too, but not with a selector as their first argument.
WITHOUT_SELECTOR = ["evaluate"]


def camel(name: str) -> str:
    return re.sub(r"_(\w?)", lambda m: m[1].upper(), name)


def snake(name: str) -> str:
    return re.sub(r"[A-Z]", lambda m: "_" + m[0].lower(), name)


def use(method: str, args: "tuple[Any, ...]", kwargs: Json) -> Json:
    many = method in LISTS.split()
    step = {"kind": KINDS[method], "action": camel(method), "list": many, "strict": not many}
    step["visible"] = method in NEEDS_SIGHT.split()
    if method in TYPES.split():
        step["typed"] = str(args[0] if args else kwargs.get("value", kwargs.get("text")))
    if method.startswith("wait_for"):
        state = kwargs.get("state") or "visible"
        step.update(kind="absence" if state in ("hidden", "detached") else "assert", visible=state == "visible")
    return step


def expectation(method: str, args: "tuple[Any, ...]", kwargs: Json) -> Json:
    negated = method.startswith("not_") != (kwargs.get("visible") is False or kwargs.get("attached") is False)
    action = method.removeprefix("not_").replace("_", ".")
    expected = args[-1] if args else kwargs.get("expected", kwargs.get("count", kwargs.get("value")))
    if isinstance(expected, (list, tuple)):
        action += ".array"
    action = "to.have.text" if action == "to.contain.text" else action
    many = action.endswith((".array", ".count"))
    presence = action in ("to.be.visible", "to.be.attached", "to.be.in.viewport")
    none = many and not expected
    absence = presence or (many and not none) if negated else action == "to.be.hidden" or none

    def shown(value: object) -> str:
        if isinstance(value, re.Pattern):
            return f"/{value.pattern}/"
        return value if isinstance(value, str) else json.dumps(value, default=str)

    values = expected if isinstance(expected, (list, tuple)) else [expected]
    return {
        "kind": "absence" if absence else "assert",
        "action": action,
        "list": many,
        "strict": not many,
        "negated": negated,
        "visible": action == ("to.be.hidden" if negated else "to.be.visible"),
        "expected": [shown(value) for value in values if value is not None],
        "wording": args[0] if action == "to.have.text" and not negated and args and isinstance(args[0], str) else "",
    }


def with_received(effect: Json) -> Json:
    """Adds to a failed assertion what it saw, which only its message tells."""
    actual = re.search(r"\nActual value: (.*?) ?(\n(Error:|Call log:)|$)", effect.get("error", ""), re.DOTALL)
    return {**effect, "received": [actual[1][:500]]} if actual and actual[1] != "None" else effect
