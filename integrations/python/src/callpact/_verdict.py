from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One broken clause. Its message is fit to be sent to the model."""

    clause: str
    path: str
    message: str
    level: str = "error"
    """With "warn", the call stays valid."""

    def __str__(self) -> str:
        return f"{self.clause}: {self.message}"

    def __repr__(self) -> str:
        # The message stays unescaped, so that a reply made of str(findings) is seen to quote it.
        return f"<Finding {self}>"


@dataclass(frozen=True)
class Verdict:
    """What the contract makes of one call."""

    id: str
    tool: str
    bucket: str
    valid: bool
    findings: list[Finding]
    refusal: str
    """What to give the model as the call's result. It is empty for a valid call."""

    def __bool__(self) -> bool:
        return self.valid


def verdict_of(sent: dict[str, Any]) -> Verdict:
    findings = [Finding(f["clause"], f["path"], f["message"], f["level"]) for f in sent["findings"]]
    return Verdict(
        sent["id"], sent["tool"], sent["bucket"], sent["valid"], findings, sent["refusal"]
    )
