"""Kubeflow components: a few lines around each of qelens.stages.

Kubeflow copies a function's source into the pipeline, so each has its own imports. A component
takes only the settings that it reads, because its arguments are its cache key.
"""

from kfp import dsl

# A run's `image` parameter replaces this. A plain Python component also runs without a cluster.
component = dsl.component(base_image="qelens", install_kfp_package=False)
