"""One agent on each of three frameworks, which the first argument picks."""

import sys

import shop
from openai import AsyncOpenAI


def on_openai_agents(prompt: str) -> None:
    from agents import Agent, OpenAIResponsesModel, Runner, function_tool

    model = OpenAIResponsesModel("small", AsyncOpenAI(max_retries=shop.RETRIES))
    agent = Agent(name="desk", model=model)
    agent.tools = [function_tool(shop.get_order), function_tool(shop.refund)]
    Runner.run_sync(agent, prompt)


def on_langchain(prompt: str) -> None:
    from langchain.agents import create_agent
    from langchain_anthropic import ChatAnthropic

    model = ChatAnthropic(
        model_name="claude", streaming=True, max_retries=shop.RETRIES, timeout=None, stop=None
    )
    agent = create_agent(model, [shop.get_order, shop.refund])
    agent.invoke({"messages": [{"role": "user", "content": prompt}]})


def on_pydantic_ai(prompt: str) -> None:
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(openai_client=AsyncOpenAI(max_retries=shop.RETRIES))
    model = OpenAIChatModel("small", provider=provider)
    Agent(model, tools=[shop.get_order, shop.refund]).run_sync(prompt)


globals()["on_" + sys.argv[1]](sys.stdin.read())
