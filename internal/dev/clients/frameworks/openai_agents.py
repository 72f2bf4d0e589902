"""A small model hands off to a large one, whose tool mints an id that the model passes on."""

import asyncio
import sys
import uuid

from agents import Agent, Runner, function_tool, set_tracing_disabled

tickets: set[str] = set()


@function_tool
def open_ticket(subject: str) -> dict[str, str]:
    """Open a ticket."""
    ticket = f"T-{uuid.uuid4().hex[:8]}"
    tickets.add(ticket)
    return {"ticket_id": ticket, "state": "open"}


@function_tool
def close_ticket(ticket: str) -> str:
    """Close a ticket."""
    return f"Closed {ticket}." if ticket in tickets else "There is no such ticket."


async def main() -> None:
    desk = Agent(
        name="desk", model="large", instructions="Help.", tools=[open_ticket, close_ticket]
    )
    triage = Agent(name="triage", model="small", instructions="Route.", handoffs=[desk])
    run = Runner.run_streamed(triage, sys.stdin.read())
    async for _ in run.stream_events():
        pass
    print(run.final_output)


set_tracing_disabled(True)
asyncio.run(main())
