"""Prints the messages of each turn: a result that shows an order, and a valid call to refund it."""

import json


def call(turn: int, name: str) -> dict[str, object]:
    arguments = json.dumps({"order_id": f"A-{1000 + turn}", "cents": 4999, "reason": "late"})
    function = {"name": name, "arguments": arguments}
    return {"role": "assistant", "tool_calls": [{"id": f"c{turn}", "function": function}]}


def result(turn: int) -> dict[str, object]:
    order = {"order_id": f"A-{1001 + turn}", "status": "delivered", "total": 4999}
    return {"role": "tool", "tool_call_id": f"c{turn}", "content": json.dumps({"next": order})}


opening = [{"role": "user", "content": "Refund my late orders."}, call(0, "first_order")]
print(json.dumps([opening, *([result(turn), call(turn + 1, "refund")] for turn in range(100))]))
