from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_corpus, current_settings
from veracity.commands.train import CollectionsOption, FurtherOption, OwnSpaceOption, RatersOption
from veracity.io.output import Format, Row, printable, write_rows
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet, Grouping, Task

_MEASURES = ("kappa", "precision", "recall", "accuracy", "auc")


def evaluate(
    tasks: Annotated[list[Task] | None, typer.Option("--task", help="By default, all.")] = None,
    algorithms: Annotated[list[Algorithm] | None, typer.Option("--algorithm", help="By default, all.")] = None,
    features: Annotated[list[FeatureSet] | None, typer.Option(help="By default, the set `all`.")] = None,
    grid: Annotated[bool, typer.Option("--grid", help="Every feature set, as a table of kappas.")] = False,
    folds: Annotated[int, typer.Option(min=2, help="How many groups of sites are held out in turn.")] = 5,
    test_on: Annotated[list[str] | None, typer.Option(help="Test on this collection, in place of folds.")] = None,
    by: Annotated[Grouping | None, typer.Option(help="Give each group's figures too.")] = None,
    confusion: Annotated[bool, typer.Option("--confusion", help="Show confusion matrices under the table.")] = False,
    raters: RatersOption = None,
    collections: CollectionsOption = None,
    own_space: OwnSpaceOption = False,
    further: FurtherOption = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Compare algorithms and feature sets on your labels, with whole sites held out."""
    from veracity.operations.learning.evaluate import Plan, evaluate
    from veracity.operations.learning.studies import Material
    from veracity.terminal.progress import progress_bar

    settings, material = current_settings(), Material(raters or (), collections or (), own_space, further)
    feature_sets = features or (list(FeatureSet) if grid else [FeatureSet.ALL])
    plan = Plan(tasks or list(Task), algorithms or list(Algorithm), feature_sets, folds, test_on or (), by)
    with current_corpus(settings) as corpus, progress_bar(resumes=False) as reporter:
        rows = evaluate(settings, corpus, material, plan, reporter)
    if form is not Format.TABLE:
        write_rows(rows, form)
        return
    first = ("task", *(["group"] if by else []), "algorithm")
    if grid:
        cells: dict[tuple[str, ...], dict[str, object]] = {}
        for row in rows:
            cells.setdefault(tuple(row[name] for name in first), dict(row))[row["features"] or "text"] = row["kappa"]
        write_rows(cells.values(), form, (*first, *feature_sets, "text"))
    else:
        write_rows(map(_with_intervals, rows), form, (*first, "features", "pages", *_MEASURES, "baseline"))
    for row in rows if confusion else ():
        print("\n" + printable(", ".join(row[name] for name in (*first, "features") if row[name])) + "\n")
        lines = zip(row["classes"], row["confusion"], strict=True)
        write_rows(
            ({"label \\ prediction": name} | dict(zip(row["classes"], n, strict=True)) for name, n in lines), form
        )


def _with_intervals(row: Row) -> Row:
    return dict(row) | {
        name: f"{row[name]:.2f} ({row[f'{name}_low']:.2f} to {row[f'{name}_high']:.2f})"
        for name in _MEASURES
        if row[f"{name}_low"] is not None
    }
