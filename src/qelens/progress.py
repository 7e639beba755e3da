"""Progress for long jobs, on standard error."""

from collections.abc import Iterator, Sequence

from tqdm import tqdm


def track[Item](items: Sequence[Item], description: str) -> Iterator[Item]:
    """Show a bar once a job proves slow, redrawn seldom enough to suit a log file too."""
    return iter(tqdm(items, desc=description, delay=3, mininterval=3))
