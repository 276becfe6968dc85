"""Nearest neighbours under a model's metric (section 4.3), beside the rankings of a `search`."""

from dataclasses import fields

from pydantic import NonNegativeInt, PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import Experiment, ExperimentName, ModelName, Neighbours
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.backend.random import Random
lazy from gatedrbm.experiments.tools import knn
lazy from gatedrbm.experiments.tools.task import Task
lazy from gatedrbm.models.factored import FactoredGatedRBM


class Settings(Experiment):
    search: ExperimentName
    model: ModelName
    also: list[ModelName] = []  # further models, scored under their own names
    k: Neighbours = "auto"
    n_test: PositiveInt | None = None  # test images that are scored, if not all of them
    n_control: PositiveInt = 1000  # test images on which the untrained model is scored
    n_full_search: NonNegativeInt = 0  # test images that are also ranked without the shortlist


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    stored = dict(inputs.arrays(settings.search))
    if "ranking.euclidean" not in stored:
        raise ValueError(f"search must name an experiment of kind search, not {settings.search}.")
    task = Task(*(stored[field.name] for field in fields(Task)))
    rankings = {
        name.removeprefix("ranking."): stored[name] for name in stored if "ranking." in name
    }
    n = task.n_validation
    skipped = 0 if settings.k == "auto" else n  # validation queries only serve to choose k
    kept = slice(skipped, n + settings.n_test if settings.n_test else None)
    task = Task(task.references, task.labels, task.queries[kept], task.truth[kept], n - skipped)
    rankings = {method: ranking[kept] for method, ranking in rankings.items()}
    shortlist = rankings["euclidean"]

    table, models = Table(), inputs.with_control(settings.model)
    for method, ranking in rankings.items():
        task.score(table, method, ranking, settings.k)
    ranking = _reranked(models["model"], task, shortlist)
    k = task.score(table, "model", ranking, settings.k)
    inputs.progress(0.5)
    for name in settings.also:
        task.score(table, name, _reranked(inputs.model(name), task, shortlist), settings.k)

    # Behind a shortlist, a dead model can pass for a good one. This shows what a dead one gets.
    tested = slice(task.n_validation, task.n_validation + settings.n_control)
    control = Task(task.references, task.labels, task.queries[tested], task.truth[tested], 0)
    control.score(table, "untrained", _reranked(models["untrained"], control, shortlist[tested]), k)
    errors = {
        row["method"]: row["value"]
        for row in table.rows
        if row["measure"] == "error" and "k" not in row
    }
    for method, error in errors.items():
        table.add("gain", method, errors["euclidean"] - error)

    if settings.n_full_search:
        order = Random(np, inputs.seed, "full search").on_host().permutation(len(shortlist))
        chosen = order[order >= task.n_validation][: settings.n_full_search]
        _compare_with_full_search(table, models["model"], task, chosen, ranking[chosen], k)
    return table


def _reranked(model: FactoredGatedRBM, task: Task, shortlist: np.ndarray) -> np.ndarray:
    # Each query is rebuilt from the references. The other way round is far worse.
    queries = task.queries[: len(shortlist)]
    return knn.rerank(shortlist, model.pairwise_distance(task.references, queries, shortlist.T).T)


def _compare_with_full_search(
    table: Table, model: FactoredGatedRBM, task: Task, chosen: np.ndarray, short: np.ndarray, k: int
) -> None:
    distances = model.pairwise_distance(task.references, task.queries[chosen]).T
    full = distances.argsort(axis=1, kind="stable")[:, :k]
    answers = {"shortlist": short, "full": full}
    answers = {name: knn.vote(task.labels[ranking], k) for name, ranking in answers.items()}
    table.add_share(
        "neighbours_kept", "shortlist", (full[:, :, None] == short[:, None]).any(axis=2)
    )
    table.add_share("answers_changed", "shortlist", answers["shortlist"] != answers["full"])
    for name, answer in answers.items():
        table.add_share("sample_error", name, answer != task.truth[chosen])
