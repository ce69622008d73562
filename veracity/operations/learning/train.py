"""Makes a model from the corpus's labels."""

from pathlib import Path
from typing import Any

from veracity.corpus import model_store
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.io.destination import whole_file
from veracity.operations.learning.studies import Material, gather
from veracity.operations.session import Reporter
from veracity.scoring.models import load_model
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet, Task
from veracity.scoring.models.martin.evaluation import Evaluation, by_site
from veracity.scoring.models.martin.study import Study
from veracity.scoring.models.martin.tasks import NO_CLASS, class_names
from veracity.scoring.models.measures import measure
from veracity.scoring.models.model_file import pack_model
from veracity.settings import Settings

_FOLDS = 5


def train(
    settings: Settings,
    corpus: Corpus,
    material: Material,
    reporter: Reporter,
    algorithm: Algorithm = Algorithm.WORDING,
    feature_set: FeatureSet | None = None,
    *,
    activate: bool = True,
    output: Path | None = None,
) -> dict[str, Any]:
    """Keeps the model in the database, and makes it the active one unless another is pinned."""
    if not algorithm.takes_features and (feature_set or material.further):
        raise VeracityError(f"the {algorithm} learner takes no feature set; use tree, bayes, svm or vote")
    if algorithm is Algorithm.WORDING and material.own_space:
        raise VeracityError("the wording learner uses no semantic space; choose another algorithm")
    feature_set = feature_set or FeatureSet.ALL
    study, _ = gather(settings, corpus, material, reporter)
    reporter.stage("Training")
    learner = study.train(algorithm, feature_set)
    reporter.stage("Testing on unseen sites")
    kappas = {f"{task}_kappa": _kappa(study, task, algorithm, feature_set) for task in study.learnable()}
    features = feature_set if algorithm.takes_features else None
    about = {"algorithm": algorithm, "features": features, "labelled": len(study.pages), **kappas}
    content = pack_model(learner.to_file())
    model_id = load_model(Path("the new model"), content).id
    if output:
        with whole_file(output) as file:
            file.write(content)
    with corpus.database.write() as connection:
        model_store.add_model(connection, model_id, content, about)
        if activate and not model_store.lock_choice(connection).pinned:
            model_store.choose(connection, model_id, pinned=False)
        active = model_store.last_choice(connection).model_id == model_id
    return {"id": model_id, **about, "active": active}


def _kappa(study: Study, task: Task, algorithm: Algorithm, feature_set: FeatureSet) -> float | None:
    if len(set(study.sites)) < 2:
        return None
    evaluation = Evaluation(study, by_site(study, _FOLDS))
    if evaluation.obstacle(task):
        return None
    (trial,) = evaluation.trials(task, [algorithm], [feature_set])
    actual = study.classes(task)
    rows = actual != NO_CLASS
    return measure(actual[rows], trial.predicted[rows], None, len(class_names(task)), study.sites[rows])["kappa"].value
