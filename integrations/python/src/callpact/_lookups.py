"""Answers a judgement's questions to the live catalogs, from plain or async code."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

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


async def arun(steps: Steps[T], catalogs: Mapping[str, Catalog], timeout: float) -> T:
    with closing(steps):
        try:
            catalog, entry = next(steps)
            while True:
                try:
                    answer = catalogs[catalog](entry)
                    if inspect.isawaitable(answer):
                        answer = await asyncio.wait_for(answer, timeout)
                    sent = _found(answer)
                except Exception as error:
                    sent = _failed(catalog, error)
                catalog, entry = steps.send(sent)
        except StopIteration as end:
            result: T = end.value
            return result
