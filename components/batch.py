"""Highlighting a large corpus."""

from kfp.dsl import Dataset, Input, Model, Output

from components import component


@component
def fetch_model(reference: str, model: Output[Model]):
    """Look the model up once, so that a promotion during the run cannot mix two."""
    from pathlib import Path

    from qelens.highlight.locate import locate_model
    from qelens.model.folder import copy_model

    copy_model(locate_model(reference or None), Path(model.path), with_encoder=True)


@component
def split(
    url: str,
    options: dict,
    count: int,
    output_url: str,
    output_format: str,
    corpus: Output[Dataset],
    shards: Output[Dataset],
) -> list:
    """Fetch the corpus, and deal its segments into shards."""
    from pathlib import Path

    from qelens.stages import shard

    shard.check_output(url, output_url)
    shard.fetch_corpus(url, Path(corpus.path))
    shard.choose_format(Path(corpus.path), options, output_url, output_format)  # fails early
    return shard.split(Path(corpus.path), options, count, Path(shards.path))


@component
def highlight_shard(
    shards: Input[Dataset],
    name: str,
    model: Input[Model],
    method: str,
    pretokenized: bool,
    results: Output[Dataset],
):
    """Score one shard."""
    from pathlib import Path

    from qelens.stages.shard import highlight_shard

    shard = Path(shards.path, name)
    highlight_shard(shard, Path(model.path), method, pretokenized, Path(results.path))


@component
def merge(
    corpus: Input[Dataset],
    options: dict,
    results: Input[list[Dataset]],
    output_format: str,
    output_url: str,
    output: Output[Dataset],
):
    """Write the results in the corpus's order."""
    from pathlib import Path

    from qelens.stages.shard import choose_format, merge, publish

    folders = [Path(artifact.path) for artifact in results]
    format_ = choose_format(Path(corpus.path), options, output_url, output_format)
    merge(Path(corpus.path), options, folders, format_, Path(output.path))
    if output_url:
        publish(Path(output.path), output_url)
