"""The suite that the tests guard, and messages for it."""

import json
from pathlib import Path

from callpact import Guard, Verdict

ROOT = Path(__file__).parents[3]
SHOP = ROOT / "integrations/testdata/shop"


def call(tool: str, order: str = "A-100") -> dict[str, object]:
    function = {"name": tool, "arguments": json.dumps({"order_id": order})}
    return {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]}


def result(content: str = '{"status": "delivered"}') -> dict[str, object]:
    return {"role": "tool", "tool_call_id": "c", "content": content}


def clauses(verdicts: list[Verdict]) -> list[list[str]]:
    return [[finding.clause for finding in verdict.findings] for verdict in verdicts]


def kill(guard: Guard) -> None:
    guard._process.child.kill()
    guard._process.child.wait()
