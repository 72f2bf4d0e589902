"""Anthropic's model answers, with retrieval by OpenAI's embeddings, and OpenAI's shortens that."""

import sys

from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

POLICIES = ["Returns are free for 30 days.", "Parcels take two days."]


@tool
def search_policies(query: str) -> str:
    """Find the nearest policy."""
    embeddings = OpenAIEmbeddings(model="embedder", check_embedding_ctx_length=False)
    try:
        vector = embeddings.embed_query(query)
    except Exception:
        return POLICIES[0]
    return POLICIES[vector.index(max(vector))]


model = ChatAnthropic(model_name="claude", streaming=True, timeout=None, stop=None)
graph = create_agent(model, [search_policies], system_prompt="Quote the policy.")
answer = graph.invoke({"messages": [{"role": "user", "content": sys.stdin.read()}]})
print(ChatOpenAI(model="small").invoke("Shorten: " + answer["messages"][-1].text).text)
