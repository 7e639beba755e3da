"""What steps ask of the cluster."""

from typing import Any

from kfp import kubernetes
from kfp.dsl import PipelineTask

# Cores and memory. A model's step holds XLM-R-base, and a table's step holds Parquet files.
TABLES, MODEL, TRAINING = ("1", "2Gi"), ("2", "6Gi"), ("2", "10Gi")
_STORAGE_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ENDPOINT_URL", "AWS_REGION")
_REGISTRY_KEYS = ("MLFLOW_TRACKING_TOKEN", "MLFLOW_TRACKING_USERNAME", "MLFLOW_TRACKING_PASSWORD")


def step(
    task: PipelineTask, image: Any, size: tuple[str, str] = TABLES, cached: bool = True
) -> PipelineTask:
    """`cached` is wrong for a step that reads or changes anything outside the run."""
    cores, memory = size
    task.set_container_image(image).set_cpu_request(cores).set_memory_request(memory)
    return task.set_caching_options(cached).set_retry(2, backoff_duration="5s")


def gpu_step(task: PipelineTask, image: Any, gpus: Any, gpu_type: Any) -> PipelineTask:
    step(task, image, TRAINING).set_accelerator_type(gpu_type).set_accelerator_limit(gpus)
    task.register_pipeline_channels([gpus, gpu_type])  # or the compiler drops them inside a loop
    return task


def storage_step(
    task: PipelineTask, image: Any, size: tuple[str, str] = TABLES, cached: bool = False
) -> PipelineTask:
    """Reads or writes S3, with the keys in a Secret unless the pod has its own identity."""
    keys = {key: key for key in _STORAGE_KEYS}
    return kubernetes.use_secret_as_env(step(task, image, size, cached), "qelens", keys, True)


def registry_step(task: PipelineTask, image: Any, size: tuple[str, str] = TABLES) -> PipelineTask:
    """The ConfigMap is required: a registry in the pod's own folder would vanish with it."""
    step(task, image, size, cached=False)
    kubernetes.use_config_map_as_env(task, "qelens", {"QELENS_REGISTRY": "QELENS_REGISTRY"})
    return kubernetes.use_secret_as_env(task, "qelens", {key: key for key in _REGISTRY_KEYS}, True)
