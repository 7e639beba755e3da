"""Reference-free translation quality estimation that shows which words are wrong."""

from typing import TYPE_CHECKING, Any

from qelens.errors import QelensError

if TYPE_CHECKING:
    from qelens.highlight.highlighter import Highlighter

__all__ = ["Highlighter", "QelensError"]


def __getattr__(name: str) -> Any:
    # Deferred, so that commands which run no model never import torch.
    if name == "Highlighter":
        from qelens.highlight.highlighter import Highlighter

        return Highlighter
    raise AttributeError(f"module 'qelens' has no attribute {name!r}")
