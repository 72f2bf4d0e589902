"""Refunds each of several orders at a service, all at once."""

import asyncio
import os
import random
import sys

import httpx
from pydantic_ai import Agent

agent = Agent("openai-chat:small", instructions="Refund the order.")


@agent.tool_plain
def refund(order: str, cents: int) -> str:
    """Refund an order."""
    headers = {"Authorization": "Bearer " + os.environ.get("SHOP_KEY", "none")}
    with httpx.Client(base_url=os.environ["SHOP_URL"], headers=headers) as shop:
        shop.post("/refunds", json={"order": order, "cents": cents})
    return "Refunded."


async def handle(task: str) -> str:
    await asyncio.sleep(random.random() / 20)
    return (await agent.run(task)).output


async def main() -> None:
    for answer in await asyncio.gather(*map(handle, sys.stdin.read().split(" & "))):
        print(answer)


asyncio.run(main())
