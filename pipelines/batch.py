"""The batch pipeline: `qelens highlight` on many machines."""

from kfp import dsl
from kfp.dsl import Dataset

from components.batch import fetch_model, highlight_shard, merge, split
from pipelines.steps import MODEL, registry_step, step, storage_step


@dsl.pipeline(name="qelens-batch")
def batch(
    corpus: str,
    image: str,
    model: str = "",
    method: str = "",
    shards: int = 8,
    output_format: str = "",
    output: str = "",
    options: dict = {},  # noqa: B006
    pretokenized: bool = False,
) -> Dataset:
    """Highlight a corpus in parallel shards, and merge the results in order.

    Args:
        corpus: A file in any format that qelens reads, such as s3://bucket/memory.tmx.
        image: The components' image, built from infra/Dockerfile. Never reuse a tag.
        model: A registered version or alias, such as qelens-ro-en@champion, or a shipped
            name: fast, strict or ensemble.
            If empty, the shipped model.
        method: The attributor. If empty, the model's own.
        shards: How many pods share the work. One that fails is retried alone.
        output_format: jsonl, html, csv, tsv, text, or annotated for a copy in the corpus's format.
            If empty, what the output's ending names, or else jsonl.
        output: A path or s3:// URL to copy the result to. It is the run's artifact in any case.
        options: How to read the corpus, such as {"source_lang": "de", "source_column": "German"}.
        pretokenized: Take words as split by spaces.
    """
    destination = dict(options=options, output_url=output, output_format=output_format)
    fetched = registry_step(fetch_model(reference=model), image)
    dealt = storage_step(split(url=corpus, count=shards, **destination), image, MODEL)
    with dsl.ParallelFor(dealt.outputs["Output"]) as name:
        scored = highlight_shard(
            shards=dealt.outputs["shards"],
            name=name,
            model=fetched.output,
            method=method,
            pretokenized=pretokenized,
        )
        step(scored, image, MODEL)
    merged = merge(
        corpus=dealt.outputs["corpus"], results=dsl.Collected(scored.output), **destination
    )
    return storage_step(merged, image, MODEL).output
