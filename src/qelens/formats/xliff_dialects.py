"""What Trados and memoQ add to XLIFF 1.2: their own states, and tracked changes."""

from qelens.formats.xml_files import Element

_TRADOS, _MEMOQ = "{http://sdl.com/FileTypes/SdlXliff/1.0}", "{MQXliff}"
_TRADOS_DELETIONS = ("x-sdl-deleted", "x-sdl-feedback-deleted")

NOT_STARTED = ("new", "needs-translation", "initial", "NotStarted")
FINISHED = (
    *("translated", "reviewed", "signed-off", "final"),
    *("Translated", "ApprovedTranslation", "ApprovedSignOff"),
    *("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"),
)


def segment_states(unit: Element) -> dict[str | None, str]:
    """Trados's, by segment. It states none for one that has not been started."""
    definitions = unit.iterfind(f"{_TRADOS}seg-defs/{_TRADOS}seg")
    # A split segment is "1 a" here, and "1_x0020_a" in its markers.
    return {s.get("id", "").replace(" ", "_x0020_"): s.get("conf", "new") for s in definitions}


def unit_state(unit: Element, target: Element | None) -> str | None:
    return unit.get(f"{_MEMOQ}status") or (None if target is None else target.get("state"))


def is_deleted(mark: Element) -> bool:
    """Whether it holds a tracked deletion."""
    return mark.get("mtype") in _TRADOS_DELETIONS or mark.get(f"{_MEMOQ}tctype") == "del"
