import random
from math import isnan

import numpy as np
import pytest

from veracity.corpus.errors import VeracityError
from veracity.scoring.features.lsa import Space, shipped_space
from veracity.scoring.text.tokens import Tokens


def cosine(one, other):
    return float(one @ other / np.linalg.norm(one) / np.linalg.norm(other))


def paragraphs_on_topics():
    chance = random.Random(0)
    return [" ".join(f"topic{n % 6}word{chance.randrange(12)}" for _ in range(15)) for n in range(120)]


def test_each_context_is_similar_to_itself_when_folded_in():
    """Martin's check, against context vectors from an exact decomposition made here."""
    paragraphs = paragraphs_on_topics()
    words = sorted(set(" ".join(paragraphs).split()))
    counts = np.array([[paragraph.split().count(word) for paragraph in paragraphs] for word in words])
    shares = counts / counts.sum(axis=1, keepdims=True)
    weights = 1 + (shares * np.log(np.where(counts, shares, 1))).sum(axis=1) / np.log(len(paragraphs))
    _, sizes, right = np.linalg.svd(np.log1p(counts) * weights[:, None], full_matrices=False)
    exact = right[:20].T * sizes[:20]

    space = Space.build(["\n".join(paragraphs)], dimensions=20)
    folded = np.array([space.fold_in(Tokens(paragraph)) for paragraph in paragraphs])
    folded *= np.sign((folded * exact).sum(axis=0))
    assert min(map(cosine, folded, exact)) >= 0.9998
    np.testing.assert_allclose(np.linalg.norm(folded, axis=1), np.linalg.norm(exact, axis=1), rtol=0.01)


def test_measures_agree_with_folding_in_each_paragraph():
    space = shipped_space()
    lines = ["Insulin lowers blood glucose", "Diabetes raises the glucose, glucose", "Knee pain after running"]
    vectors = [space.fold_in(Tokens(line)) for line in lines]
    lengths = np.linalg.norm(vectors, axis=1)
    measures = space.measure(Tokens("\n".join([lines[0], "and of the", *lines[1:]])))
    assert measures.coherence == pytest.approx(np.mean(list(map(cosine, vectors, vectors[1:]))), abs=1e-5)
    assert measures.focus == pytest.approx(np.mean([cosine(vector, sum(vectors)) for vector in vectors]), abs=1e-5)
    assert measures.vector_length == pytest.approx(lengths.mean(), abs=1e-5)
    assert measures.vector_length_per_word == pytest.approx((lengths / [4, 5, 4]).mean(), abs=1e-5)
    assert isnan(space.measure(Tokens("and of the")).vector_length)


def test_the_shipped_space_relates_texts_that_share_no_word():
    space = shipped_space()
    sugar, diabetes, knee = (
        space.fold_in(Tokens(text)) for text in ("insulin glucose", "blood sugar levels in diabetes", "knee fracture")
    )
    assert space.dimensions == 300
    assert cosine(sugar, diabetes) > cosine(sugar, knee) + 0.2


def test_saving_and_loading(tmp_path):
    space, path = Space.build(paragraphs_on_topics()), tmp_path / "space"
    space.save(path)
    text = Tokens("topic1word1 topic2word2")
    np.testing.assert_array_equal(Space.load(path).fold_in(text), space.fold_in(text))
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(VeracityError, match="semantic space"):
        Space.load(path)


@pytest.mark.parametrize("texts", [[], [""], ["insulin", "fracture"]])
def test_too_little_text(texts):
    with pytest.raises(VeracityError, match="too little text"):
        Space.build(texts)
