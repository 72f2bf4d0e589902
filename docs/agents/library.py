"""A library desk on the OpenAI SDK. It reads one request from standard input."""

import json
import sys
from collections.abc import Callable

from openai import OpenAI
from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam

MODEL = "gpt-4.1-mini"
MAX_TURNS = 4
SYSTEM = (
    "You work at a library desk. Call one function at a time. "
    "Find a book before you reserve it. When the task is done, say so in one sentence."
)

BOOKS: list[dict[str, object]] = [
    {"book_id": "B-17", "title": "Dune", "copies": 2},
    {"book_id": "B-42", "title": "Emma", "copies": 0},
]

TOOLS: list[ChatCompletionFunctionToolParam] = [
    {
        "type": "function",
        "function": {
            "name": "find_book",
            "description": "Get a book's id and its copies on the shelf. Does not reserve it.",
            "parameters": {
                "type": "object",
                "required": ["title"],
                "additionalProperties": False,
                "properties": {"title": {"type": "string", "description": "The book's title."}},
            },
        },
    },
    {
        "type": "function",
        "function": {
            "name": "reserve_book",
            "description": "Reserve a book for a member. Not for questions about a book.",
            "parameters": {
                "type": "object",
                "required": ["book_id", "member"],
                "additionalProperties": False,
                "properties": {
                    "book_id": {"type": "string", "description": "The id that find_book gave."},
                    "member": {"type": "string", "description": "The member's name."},
                },
            },
        },
    },
]


def find_book(title: str) -> object:
    return next((book for book in BOOKS if book["title"] == title), {"error": "unknown_title"})


def reserve_book(book_id: str, member: str) -> object:
    book = next((book for book in BOOKS if book["book_id"] == book_id), None)
    if book is None:
        return {"error": "unknown_book"}
    return {"book_id": book_id, "member": member, "reserved": book["copies"] != 0}


FUNCTIONS: dict[str, Callable[..., object]] = {"find_book": find_book, "reserve_book": reserve_book}


def run_tool(name: str, arguments: str) -> object:
    if name not in FUNCTIONS:
        return {"error": "unknown_tool"}
    try:
        return FUNCTIONS[name](**json.loads(arguments))
    except (TypeError, json.JSONDecodeError):
        return {"error": "bad_arguments"}


def answer(request: str) -> str:
    client = OpenAI()
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": request},
    ]
    for _ in range(MAX_TURNS):
        completion = client.chat.completions.create(
            model=MODEL, messages=messages, tools=TOOLS, temperature=0, max_tokens=100
        )
        reply = completion.choices[0].message
        calls = [call for call in reply.tool_calls or [] if call.type == "function"]
        if not calls:
            return reply.content or ""
        messages.append(
            {
                "role": "assistant",
                "content": reply.content,
                "tool_calls": [
                    {
                        "id": call.id,
                        "type": "function",
                        "function": {
                            "name": call.function.name,
                            "arguments": call.function.arguments,
                        },
                    }
                    for call in calls
                ],
            }
        )
        for call in calls:
            result = run_tool(call.function.name, call.function.arguments)
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)}
            )
    return "I could not finish that. Please ask a librarian."


if __name__ == "__main__":
    print(answer(sys.stdin.read()))
