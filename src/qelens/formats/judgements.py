"""The score that a person gave a row of a table."""

import math

from qelens.errors import QelensError
from qelens.formats.base import Unit


def given_score(unit: Unit, name: str) -> float | None:
    if (cell := unit.fields.get("score")) is None or unit.problem or not str(cell).strip():
        return None
    try:
        score = float(str(cell).replace(",", ".").removesuffix("%"))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise QelensError(
            f"{name}, line {unit.line}: the score {str(cell)[:40]!r} is not a number."
        )
    return score
