import random
from dataclasses import replace

import numpy as np
import pytest

from tests.scoring.models.samples import HEALTH, judge, save_model, shipped, text_page
from veracity.corpus.errors import VeracityError
from veracity.corpus.records import Reason, Verdict
from veracity.scoring.models.familiarity import CautiousLearner, Familiarity
from veracity.scoring.models.undetermined import Cause

GARDENING = "soil compost seeds prune roses mulch weeds bulbs shade watering frost lawn hedge roots blossom spade pots"
SAILING = "mast keel rudder harbour anchor tide sails crew knots hull breeze mooring deck voyage compass tack stern"


def about(subject, seed):
    choose, words = random.Random(seed).choice, subject.split()
    return text_page(" ".join(f"We have the {choose(words)} and it is with the {choose(words)}." for _ in range(20)))


def learnt(sites, further=()):
    pages = [*(about(GARDENING, n) for n in range(30)), *further]
    return Familiarity.learn(pages, [f"site{n % sites}" for n in range(len(pages))])


@pytest.mark.parametrize("sites", [1, 2, 3, 30])
def test_it_knows_new_pages_on_its_subject_and_no_others(sites):
    familiarity = learnt(sites)
    assert all(familiarity.knows(about(GARDENING, n)) for n in range(100, 120))
    assert not any(familiarity.knows(about(SAILING, n)) for n in range(20))
    assert not any(familiarity.knows(text_page(text)) for text in HEALTH.values())


def test_labelled_pages_without_content_do_not_lower_the_bar():
    familiarity = learnt(40, map(text_page, ["", "Page not found", "12 34", "Please log in"]))
    assert not familiarity.knows(about(SAILING, 0))


def test_a_saved_model_gives_the_cause(tmp_path):
    model = save_model(CautiousLearner(replace(shipped().learner, subject=None), learnt(30)), tmp_path / "own.npz")
    assert judge(about(GARDENING, 100), model).reliability is not None
    unlike = judge(text_page(HEALTH["short_leaflet"]), model)
    assert (unlike.verdict, unlike.reasons) == (Verdict.UNDETERMINED, (Reason(Cause.UNFAMILIAR.value),))
    assert judge(text_page("Hoist the sails."), model).reasons == (Reason(Cause.TOO_SHORT.value),)


def test_a_model_file_without_the_test_judges_any_subject(tmp_path):
    model = save_model(replace(shipped().learner, subject=None), tmp_path / "older.npz")
    assert judge(about(SAILING, 0), model).reliability is not None


def test_a_damaged_part_is_refused(tmp_path):
    broken = replace(learnt(30), weights=np.ones(2, np.float32))
    with pytest.raises(VeracityError, match="do not fit together"):
        save_model(CautiousLearner(shipped().learner, broken), tmp_path / "own.npz")
