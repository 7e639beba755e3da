"""Which segments need a person's eyes."""

from dataclasses import dataclass
from typing import Literal

from qelens.formats.findings import describe_span, remarks, sided_spans, status
from qelens.records import Result, Span


@dataclass(frozen=True)
class Gate:
    min_score: float | None = None
    fail_on: Literal["major", "minor", "rules", "none"] = "major"
    fail_untranslated: bool = False

    def reasons(self, result: Result) -> list[str]:
        """Why the segment fails; empty if it passes."""
        if status(result) == "error":
            return remarks(result)
        if (score := result["score"]) is None:
            return ["untranslated"] if self.fail_untranslated else []
        reasons = [describe_span(*sided) for sided in sided_spans(result) if self._fails(sided[0])]
        if self.min_score is not None and score < self.min_score:
            reasons.append(f"score {score:g} is below {self.min_score:g}")
        if self.fail_untranslated and status(result) == "untranslated":
            return reasons or ["untranslated"]
        return reasons

    def _fails(self, span: Span) -> bool:
        if self.fail_on in ("minor", "none"):
            return self.fail_on == "minor"
        return span["severity"] == "major" and (self.fail_on == "major" or span["kind"] != "model")
