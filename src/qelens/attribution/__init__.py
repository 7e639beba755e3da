"""Ways to score each word of a pair. Importing this table needs no torch."""

from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from qelens.errors import QelensError

if TYPE_CHECKING:
    from qelens.attribution.base import Attributor

ENTRY_POINT_GROUP = "qelens.attributors"
_BUILT_IN = {
    "word_head": "word_head:WordHead",
    "integrated_gradients": "integrated_gradients:IntegratedGradients",
    "integrated_gradients_mean": "integrated_gradients:FromMean",
    "integrated_gradients_blank": "integrated_gradients:FromBlanks",
    "information_bottleneck": "information_bottleneck:InformationBottleneck",
    "attention": "attention:Attention",
    "lime": "lime:Lime",
    "lime_local": "lime:LocalLime",
    "gradient_x_hidden": "gradient_x_hidden:GradientTimesHidden",
    "attention_x_gradient": "attention_x_gradient:AttentionTimesGradient",
    "similarity": "similarity:Similarity",
}


def method_names() -> list[str]:
    return list(_BUILT_IN | dict.fromkeys(entry_points(group=ENTRY_POINT_GROUP).names))


def attributor_class(method: str) -> type[Attributor]:
    if method in _BUILT_IN:
        return EntryPoint(method, f"{__name__}.{_BUILT_IN[method]}", ENTRY_POINT_GROUP).load()
    for plugin in entry_points(group=ENTRY_POINT_GROUP, name=method):
        try:
            return plugin.load()
        except (ImportError, AttributeError) as error:
            raise QelensError(f"Could not load the method {method!r}: {error}") from error
    raise QelensError(f"Unknown method {method!r}. Use one of: {', '.join(method_names())}.")
