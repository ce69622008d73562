"""Machines that share only the database judge with one model."""

from dataclasses import replace

from tests.scoring.models.samples import save_model
from veracity.corpus.home import Corpus
from veracity.corpus.pages.labels import labels_of
from veracity.operations.learning import labels, model_versions
from veracity.scoring.models import load_model
from veracity.settings import load_settings
from veracity.workers.assessing.model_choice import choose_assessor, load_assessor


def test_another_home_follows_the_active_model(stores, tmp_path):
    database = {"url": stores.database or f"sqlite:///{tmp_path}/shared.sqlite"}
    archive = {"url": str(tmp_path / "archive")}
    here, there = (load_settings(tmp_path / name, database=database, archive=archive) for name in ("here", "there"))
    shipped, file = load_model(), tmp_path / "own.npz"
    own = save_model(replace(shipped.learner, subject=None), file)
    assert load_assessor(choose_assessor(there)).model.id == shipped.id
    with Corpus.open(here) as corpus:
        model_versions.pin(here, corpus, str(file))
        file.unlink()
        assert load_assessor(choose_assessor(there)).model.id == own.id != shipped.id
        assert [row["state"] for row in model_versions.list_models(corpus)] == [None, "pinned"]
        model_versions.roll_back(corpus)
        assert load_assessor(choose_assessor(there)).model.id == shipped.id

        labels.add_labels(corpus, [labels.read_label("a.example", "Ann", "reliable")])
        labels.add_labels(corpus, [labels.read_label("a.example", "ann", page_type="faq")])
        with corpus.database.read() as connection:
            (label,) = labels_of(connection, "https://a.example/")
        assert (label.verdict, label.type) == ("probably_reliable", "faq")
    assert not there.home.exists()
