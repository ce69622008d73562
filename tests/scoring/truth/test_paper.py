import math
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.corpus.errors import VeracityError
from veracity.scoring.truth import reconcile

NAMES = ["Ann Ash", "Bob Beech", "Cy Cedar", "Di Elm"]


def literal_truthfinder(stated, implication):
    """Equations 1 to 8 as printed. `stated` maps (site, object) to a value."""
    providers, provided = defaultdict(list), defaultdict(list)
    for (site, name), value in stated.items():
        providers[name, value].append(site)
        provided[site].append((name, value))
    trust = dict.fromkeys(provided, 0.9)
    for _ in range(50):
        tau = {site: -math.log(1 - min(t, 1 - 1e-9)) for site, t in trust.items()}
        sigma = {fact: sum(tau[site] for site in sites) for fact, sites in providers.items()}
        adjusted = {
            f: sigma[f] + 0.5 * sum(sigma[g] * implication(g[1], f[1]) for g in sigma if g[0] == f[0] and g != f)
            for f in sigma
        }
        confidence = {fact: 1 / (1 + math.exp(-0.3 * score)) for fact, score in adjusted.items()}
        old, trust = trust, {site: sum(map(confidence.get, facts)) / len(facts) for site, facts in provided.items()}
        cosine = sum(old[s] * trust[s] for s in trust) / (math.hypot(*old.values()) * math.hypot(*trust.values()))
        if 1 - cosine < 1e-5:
            break
    return trust, confidence


def author_implication(one, other):
    first, second = set(one.split("; ")), set(other.split("; "))
    return len(first & second) / len(first) - 0.5


def by_length(one, other):
    return 0.8 if len(one) < len(other) else -0.6


@pytest.mark.parametrize("custom", [None, by_length])
@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dictionaries(
        st.tuples(st.sampled_from("abcde"), st.sampled_from("wxyz")),
        st.sets(st.sampled_from(NAMES), min_size=1).map(lambda names: "; ".join(sorted(names))),
        min_size=1,
    )
)
def test_the_engine_matches_the_equations(custom, stated):
    trust, confidence = literal_truthfinder(stated, custom or author_implication)
    claims = [(site, name, "authors", value) for (site, name), value in stated.items()]
    truth = reconcile(claims, "truthfinder", implication=custom)
    assert truth.trust == pytest.approx(trust, abs=1e-6)
    found = {(name, c.value): c.confidence for name, _ in confidence for c in truth.candidates(name, "authors")}
    assert found == pytest.approx(confidence, abs=1e-5)


def test_saturated_confidences_are_still_ranked():
    claims = [(f"s{n}", f"o{o}", "a", "red" if o or n < 260 else "blue") for n in range(500) for o in range(4)]
    truth = reconcile(claims, "truthfinder")
    assert [(c.value, c.confidence) for c in truth.candidates("o0", "a")] == [("red", 1), ("blue", 1)]
    assert all(0 < trust <= 1 for trust in truth.trust.values())


def test_a_source_with_one_claim_does_not_top_the_list():
    claims = [(source, f"o{n}", "a", f"v{n}") for n in range(40) for source in "abc"]
    claims += [("lucky", "o0", "a", "v0"), *(("poor", f"o{n}", "a", "wrong") for n in range(1, 40))]
    truth = reconcile(claims, "truthfinder")
    assert max(truth.trust, key=truth.trust.get) == "lucky"
    assert [source.source for source in truth.sources[-2:]] == ["lucky", "poor"]


def test_an_implication_out_of_range_is_refused():
    with pytest.raises(VeracityError, match="between -1 and 1"):
        reconcile([("a", "o", "p", "x"), ("b", "o", "p", "y")], "truthfinder", implication=lambda one, other: 2)
