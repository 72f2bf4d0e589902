"""Applies one rule to each conversation with invariant-ai, whose LocalPolicy sends nothing away."""

import json
import sys
from pathlib import Path

from invariant.analyzer import LocalPolicy  # type: ignore[import-not-found]

RULE = """
from invariant import count

raise "cancelled without a look-up" if:
    (cancel: ToolCall)
    cancel is tool:cancel_pending_order
    not count(min=1):
        (lookup: ToolCall) -> cancel
        lookup is tool:get_order_details
        lookup.function.arguments.order_id == cancel.function.arguments.order_id
"""

policy = LocalPolicy.from_string(RULE)
with Path(sys.argv[1]).open(encoding="utf-8") as log:
    print(sum(len(policy.analyze(json.loads(line)["messages"]).errors) for line in log))
