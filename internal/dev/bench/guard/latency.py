"""Times the Python guard on the turns that come on standard input."""

import json
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

from callpact import Guard

opening, *turns = json.load(sys.stdin)
whole = [message for turn in [opening, *turns] for message in turn]

for label, catalogs in ("", {}), (", live catalog", {"reasons": bool}):
    times: list[list[float]] = [[] for _ in range(len(turns) + 1)]
    with Guard(Path(__file__).parent, catalogs=catalogs) as guard:
        for _ in range(200):
            chat = guard.conversation()
            chat.add(opening)
            for taken, messages in zip(times, [*turns, whole], strict=True):
                began = perf_counter()
                [verdict] = (guard.check if messages is whole else chat.add)(messages)
                taken.append((perf_counter() - began) * 1000)
                assert verdict.valid, verdict
    first, last, checked = (median(times[i]) for i in (0, -2, -1))
    print(f"Python guard{label}: add {first:.2f} ms at turn 1, {last:.2f} ms at turn 100;", end=" ")
    print(f"check of all 100 turns {checked:.2f} ms")
