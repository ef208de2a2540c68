"""Lets code that blocks stand in for a coroutine: it runs in a thread, while the test's event loop goes on."""

import asyncio
import contextvars
import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from darn_bridge import Json, callers


class Call(NamedTuple):
    """A test's call of a coroutine."""

    loop: asyncio.AbstractEventLoop
    stack: "list[Json]"


#: Set in the thread of a call, and in whatever that has the loop do.
current: "contextvars.ContextVar[Call | None]" = contextvars.ContextVar("darn_call", default=None)

_threads = ThreadPoolExecutor(32)


def in_thread(work: "Callable[[], Any]") -> "Awaitable[Any]":
    """Returns a coroutine that does the work. The stack is taken now, since a task has lost it."""
    stack = callers()

    async def run() -> Any:
        loop, context = asyncio.get_running_loop(), contextvars.copy_context()
        context.run(current.set, Call(loop, stack))
        return await loop.run_in_executor(_threads, context.run, work)

    return run()


def finish(result: Any) -> Any:
    """Returns a value, or in the thread of a call, what a coroutine comes to."""
    call = current.get()
    if call and inspect.iscoroutine(result):
        return asyncio.run_coroutine_threadsafe(result, call.loop).result()
    return result


def stack() -> "list[Json]":
    """Returns that of the test's call, in any thread."""
    call = current.get()
    return call.stack if call else callers()
