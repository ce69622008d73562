"""From labels to a model at work, on a subject that the shipped model gives no verdict on."""

import io
import json
import random
import shutil
import subprocess
import sys

import pytest
from sqlalchemy import func, select, update

from tests.command import Command
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.pages.labels import labels_of
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.schema.pages import contents, history, pages
from veracity.operations.learning import labels, model_versions
from veracity.operations.learning.agreement import agreement
from veracity.operations.learning.cluster import Method, cluster
from veracity.operations.learning.evaluate import Plan, evaluate
from veracity.operations.learning.features import feature_rows, write_arff
from veracity.operations.learning.studies import Material
from veracity.operations.learning.train import train
from veracity.operations.session import Reporter
from veracity.operations.upkeep.delete import delete
from veracity.operations.upkeep.rescore import rescore
from veracity.scoring.models import load_model
from veracity.scoring.models.martin.choices import Algorithm, Grouping, Task
from veracity.settings import load_settings
from veracity.workers.assessing.model_choice import choose_assessor, load_assessor

SOBER = (
    "The research on loans shows modest results.|The author gives the abstract of each survey.|Rates differ by bank."
)
HYPE = "Order now for a miracle price!|You will love our free products!|Purchase this secret and get rich today!"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder, choose = tmp_path_factory.mktemp("own"), random.Random(0)
    documents, table = [], ["URL;Verdict;Type;Collection"]
    for n in range(60):
        text = "".join(f"<p>{line}</p>" for line in choose.choices((SOBER, HYPE)[n % 2].split("|"), k=14))
        documents.append(json.dumps({"url": f"http://site{n}.example/", "html": f"<title>Money</title>{text}"}))
        table.append(f"site{n}.example;{('PrR;article', 'Probably unreliable;C')[n % 2]};{'old' if n < 44 else 'new'}")
    (folder / "pages.jsonl").write_text("\n".join(documents))
    (folder / "labels.csv").write_text("\n".join(table))
    command = Command(folder / "home")
    command("ingest", folder / "pages.jsonl")
    settings = load_settings(command.home)
    with Corpus.open(settings) as corpus:
        assert not labels.add_table(corpus, folder / "labels.csv", {"rater": "Ann"}, {}).not_stored
        yield settings, corpus


@pytest.mark.parametrize("algorithm", [Algorithm.WORDING, Algorithm.VOTE])
def test_train_rescore_pin_and_roll_back(own, algorithm):
    settings, corpus = own
    material = Material(raters=["ann"], own_space=algorithm is Algorithm.VOTE)
    model = train(settings, corpus, material, Reporter(), algorithm)
    assert model["side_kappa"] > 0.9
    assert load_assessor(choose_assessor(settings)).model.id == model["id"]

    def stored():
        kept = select(pages.c.gone_at, pages.c.checked_at, pages.c.revisit_after, pages.c.payload_digest)
        with corpus.database.read() as connection:
            return connection.execute(kept.order_by(pages.c.id)).all(), connection.scalar(
                select(func.count(history.c.model))
            )

    with corpus.database.write() as connection:
        connection.execute(update(pages).where(pages.c.site == "site1.example").values(gone_at=5, payload_digest=None))
    schedule, versions = stored()
    foreseen = list(rescore(settings, corpus, Reporter(), dry_run=True))
    assert stored() == (schedule, versions)
    assert list(rescore(settings, corpus, Reporter())) == foreseen
    assert stored() == (schedule, versions + 60)
    assert all(row["verdict"] == row["label_verdict"] for row in feature_rows(corpus, PageFilter()))

    model_versions.pin(settings, corpus, "shipped")
    assert load_assessor(choose_assessor(settings)).model.id == load_model().id
    model_versions.roll_back(corpus)
    assert load_assessor(choose_assessor(settings)).model.id == model["id"]
    model_versions.roll_back(corpus)
    with pytest.raises(VeracityError, match="no earlier one"):
        model_versions.roll_back(corpus)


def test_across_collections(own):
    plan = Plan([Task.SIDE, Task.LINKS], [Algorithm.SVM], test_on=["New"], by=Grouping.COLLECTION)
    rows = evaluate(*own, Material(raters=["Ann"]), plan, Reporter())
    assert [(row["group"], row["confusion"]) for row in rows] == [
        (g, [[8, 0], [0, 8]]) for g in ("all", "collection: new")
    ]


def test_a_second_rater(own):
    _, corpus = own
    for n in range(4):
        labels.add_labels(corpus, [labels.read_label(f"site{n}.example", "Bo", ("reliable", "unreliable")[n % 2])])
    with corpus.database.read() as connection:
        assert [label.rater for label in labels_of(connection, "http://site1.example/")] == ["Ann", "Bo"]
    assert {row["alpha"] for row in agreement(corpus)} == {1}
    with pytest.raises(VeracityError, match="needs 20 labelled pages"):
        train(*own, Material(raters=["Bo"]), Reporter())


def test_clusters_and_arff(own, tmp_path):
    rows = cluster(own[1], PageFilter(), Method(), 2, tmp_path / "tree.svg")
    assert len({(row["cluster"], row["type"]) for row in rows}) == 2
    write_arff(feature_rows(own[1], PageFilter()), out := io.StringIO())
    header, data = out.getvalue().split("@data\n")
    assert {line.count(",") + 1 for line in data.splitlines()} == {header.count("@attribute")}


def test_finding_the_model_makes_no_corpus_and_loads_no_database_library(tmp_path):
    code = "import sys, veracity; print(veracity.score_text('Rest', home=sys.argv[1])['model'], *sys.modules)"
    model, *modules = subprocess.check_output([sys.executable, "-c", code, tmp_path / "none"], text=True).split()
    assert (model, "sqlalchemy" in modules, (tmp_path / "none").exists()) == (load_model().id, False, False)


def test_a_damaged_database_is_not_taken_for_one_without_models(tmp_path):
    (tmp_path / "corpus.sqlite").write_text("not a database, though long enough to be taken for one " * 9)
    with pytest.raises(VeracityError, match=r"corpus\.sqlite"):
        choose_assessor(load_settings(tmp_path))


def test_a_deleted_page_is_named_by_no_model_and_in_no_reason(own, tmp_path):
    own[1].database.copy_to(tmp_path / "corpus.sqlite")
    shutil.copytree(own[0].home / "archive", tmp_path / "archive")
    settings = load_settings(tmp_path)

    def reasons():
        with corpus.database.read() as connection:
            return [reason["text"] for row in connection.scalars(select(contents.c.reasons)) for reason in row]

    with Corpus.open(settings) as corpus:
        model = train(settings, corpus, Material(own_space=True), Reporter(), Algorithm.CLOSEST)
        list(rescore(settings, corpus, Reporter()))
        url = next(text for text in reasons() if text.startswith("Close")).partition(": ")[2]
        delete(corpus, [url])
        assert url not in str(reasons()) and "(deleted)" in str(reasons())
        rows = list(rescore(settings, corpus, Reporter()))
        assert url not in str(reasons())
        assert {(row["model"], row["reliability"] == row["old_reliability"]) for row in rows} == {(model["id"], True)}
        assert url.encode("utf-32-le") not in choose_assessor(settings).content
