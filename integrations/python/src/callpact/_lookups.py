"""Answers a judgement's questions to the live catalogs, from plain or async code."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ._encode import encode

T = TypeVar("T")
Catalog = Callable[[Any], object]
Lookup = tuple[str, Any]
Steps = Generator[Lookup, str, T]
"""A judgement, which yields each catalog and entry that it needs, and is sent the answer."""

log = logging.getLogger("callpact")


def _found(answer: object) -> str:
    return f'"found":{encode(bool(answer))}'


def _failed(catalog: str, error: Exception) -> str:
    # The finding goes to the model, and an error's text may hold anything.
    log.error("the look-up in %s failed", catalog, exc_info=error)
    return f'"failed":{encode(type(error).__name__)}'


def _wait_for(answer: Awaitable[object], timeout: float) -> object:
    """Waits on a thread of its own, since this one may be running a loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, asyncio.wait_for(answer, timeout)).result()


def run(steps: Steps[T], catalogs: Mapping[str, Catalog], timeout: float) -> T:
    with closing(steps):
        try:
            catalog, entry = next(steps)
            while True:
                try:
                    answer = catalogs[catalog](entry)
                    sent = _found(
                        _wait_for(answer, timeout) if inspect.isawaitable(answer) else answer
                    )
                except Exception as error:
                    sent = _failed(catalog, error)
                catalog, entry = steps.send(sent)
        except StopIteration as end:
            result: T = end.value
            return result


@dataclass
class _Done(Generic[T]):
    result: T


def _step(steps: Steps[T], sent: str | None) -> Lookup | _Done[T]:
    try:
        return next(steps) if sent is None else steps.send(sent)
    except StopIteration as end:
        return _Done(end.value)


async def _ask(catalog: Catalog, entry: object, timeout: float) -> object:
    is_async: bool = inspect.iscoroutinefunction(catalog)
    answer = catalog(entry) if is_async else await asyncio.to_thread(catalog, entry)
    return await asyncio.wait_for(answer, timeout) if inspect.isawaitable(answer) else answer


async def arun(steps: Steps[T], catalogs: Mapping[str, Catalog], timeout: float) -> T:
    """Leaves the loop free: encoding, the co-process and plain catalogs all wait on a thread."""
    sent = None
    with closing(steps):
        while True:
            running = asyncio.ensure_future(asyncio.to_thread(_step, steps, sent))
            try:
                step = await asyncio.shield(running)
            except asyncio.CancelledError:
                await _outlast(running)
                raise
            if isinstance(step, _Done):
                return step.result
            catalog, entry = step
            try:
                sent = _found(await _ask(catalogs[catalog], entry, timeout))
            except Exception as error:
                sent = _failed(catalog, error)


async def _outlast(running: "asyncio.Future[T]") -> None:
    """Waits for a step that cannot be stopped, however often this task is cancelled meanwhile."""
    while not running.done():
        with suppress(asyncio.CancelledError):
            await asyncio.wait([running])
    if not running.cancelled():
        running.exception()  # which nobody else will look at
