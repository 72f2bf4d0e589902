"""Applies one rule to each conversation with invariant-ai. LocalPolicy sends nothing anywhere, unlike Policy."""

import json
import sys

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
with open(sys.argv[1], encoding="utf-8") as log:
    print(sum(len(policy.analyze(json.loads(line)["messages"]).errors) for line in log))
