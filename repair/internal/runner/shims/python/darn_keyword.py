"""One call of a library's keyword, which darn may have run with other arguments."""

import datetime
import enum
from collections.abc import Callable
from typing import Any

from darn_bridge import Attempts, Json


class Keyword:
    def __init__(
        self,
        run: "Callable[..., Any]",
        library: Any,
        name: str,
        args: "tuple[Any, ...]",
        kwargs: "Json | None",
        params: "list[str] | None" = None,
    ) -> None:
        self.run, self.library, self.name, self.args, self.kwargs = run, library, name, args, kwargs or {}
        declared = params or library.get_keyword_arguments(name)
        self.params = [(p if isinstance(p, str) else p[0]).lstrip("*") for p in declared]
        self.given = {**dict(zip(self.params, args, strict=False)), **self.kwargs}
        self.attempts = Attempts(self.follow)

    def describe(self) -> Json:
        def text(value: object) -> "str | None":
            if isinstance(value, enum.Enum):
                return value.name
            return str(value) if isinstance(value, (str, int)) else None

        return {"keyword": self.name, "args": [text(self.given.get(p)) for p in self.params]}

    def follow(self, plan: Json) -> Any:
        changes = {self.params[int(i)]: value for i, value in plan.get("changes", {}).items()}
        if plan.get("timeout") and "timeout" in self.params:
            changes["timeout"] = datetime.timedelta(milliseconds=plan["timeout"])
        return self.changed(**changes)

    def changed(self, **changes: Any) -> Any:
        args = [changes.pop(self.params[i], arg) if i < len(self.params) else arg for i, arg in enumerate(self.args)]
        return self.run(self.library, self.name, tuple(args), {**self.kwargs, **changes})
