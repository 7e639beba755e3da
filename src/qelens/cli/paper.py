"""`qelens stage paper`: the study's own stages, as `paper/dvc.yaml` calls them."""

import typer

from qelens.cli.stage import Checkpoints, Input, Name, Output, settings_of

app = typer.Typer(no_args_is_help=True, help="Run one stage of the paper's study.")


@app.command()
def explain(
    context: typer.Context, data: Input, model: Input, predictions: Input, method: Name, out: Output
) -> None:
    """Choose a method's layer on dev, and score the test sets' words with it."""
    from qelens.stages.study import explain

    explain(data, model, predictions, method, settings_of(context), out)


@app.command()
def student(data: Input, model: Input, pair: Name, out: Output) -> None:
    """Score test words with a one-pass model."""
    from qelens.stages.study import score_student

    score_student(data, model, pair, out)


@app.command()
def layers(context: typer.Context, data: Input, model: Input, out: Output) -> None:
    """Run integrated gradients at every layer on a sample of test rows."""
    from qelens.stages.study import attribute_layers

    attribute_layers(data, model, settings_of(context), out)


@app.command()
def faithfulness(
    context: typer.Context, data: Input, model: Input, results: Input, out: Output
) -> None:
    """Measure each method's comprehensiveness and sufficiency."""
    from qelens.stages.study import measure_faithfulness

    measure_faithfulness(data, model, results, settings_of(context), out)


@app.command()
def toy(context: typer.Context, data: Input, out: Output, checkpoints: Checkpoints) -> None:
    """Make the toy task's corpus, and train its classifier."""
    from qelens.stages.toy import toy_task

    toy_task(data, settings_of(context).paper, out, checkpoints)


@app.command()
def example(context: typer.Context, model: Input, out: Output) -> None:
    """Attribute the example of Figure 4."""
    from qelens.stages.study import draw_example

    draw_example(model, settings_of(context).paper.example, out)


@app.command()
def outside(context: typer.Context, data: Input, out: Output) -> None:
    """Store the word scores of other tools."""
    from qelens.stages.exchange import import_scores

    import_scores(data, settings_of(context).paper.outside_scores, out)


@app.command()
def export(context: typer.Context, run: Input, out: Output) -> None:
    """Write every method's test scores in the Eval4NLP layout."""
    from qelens.stages.exchange import export_scores
    from qelens.stages.paper_report import results_of

    export_scores(run / "data", results_of(run, settings_of(context).paper), out)


@app.command()
def report(context: typer.Context, run: Input, out: Output) -> None:
    """Write the tables and figures. Loads no model."""
    from qelens.stages.paper_report import paper_report

    paper_report(run, settings_of(context).paper, out)
