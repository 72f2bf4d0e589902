"""Holds a model's tool calls to the contract of a callpact suite."""

from ._guard import Conversation, Guard
from ._process import GuardError
from ._verdict import Finding, Verdict

__all__ = ["Conversation", "Finding", "Guard", "GuardError", "Verdict"]
