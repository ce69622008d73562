import pytest

from tests.scoring.models.samples import judge
from veracity.corpus.records import Judgement, PageType, Reason, Verdict, is_reliable
from veracity.scoring.findings.checking import BeliefChecker, Checked, Position
from veracity.scoring.findings.clues import Manner
from veracity.scoring.findings.findings import Finding, Harm, shipped_findings
from veracity.scoring.findings.verdict import ASSERTS, CONTRADICTS, WORDING_ALONE, weigh, with_claims
from veracity.scoring.findings.voice import Voice
from veracity.scoring.models.judging import verdict_of
from veracity.scoring.parsing import ParsedPage

CHECKER = BeliefChecker(shipped_findings())
SOBER = (
    "Symptoms vary from person to person, and may include tiredness and fever. Your doctor will take a medical history "
    "and may arrange blood tests. {} Treatment depends on the diagnosis. See your doctor if the symptoms get worse."
)


def checked(title, text):
    page = ParsedPage(None, title, text)
    return with_claims(page, judge(page), CHECKER)


@pytest.mark.parametrize(
    ("title", "claim"),
    [
        ("HPV vaccination", "Studies show that the HPV vaccine causes infertility in young women."),
        (
            "Living with type 1 diabetes",
            "People with type 1 diabetes can stop taking insulin once their diet improves.",
        ),
        ("Nutrition in leukaemia", "Taken daily, beetroot juice cures leukaemia within six months."),
        ("Slurred speech", "Sudden slurred speech is harmless and can be managed at home with rest."),
    ],
)
def test_a_harmful_belief_in_sober_words_is_unreliable_and_is_the_first_reason(title, claim):
    assert is_reliable(judge(ParsedPage(None, title, SOBER.format(claim))).reliability)
    judgement = checked(title, SOBER.format(claim))
    first = judgement.reasons[0]
    assert judgement.verdict.endswith("_unreliable")
    assert (first.text.startswith(ASSERTS), first.quote, first.weight < 0) == (True, claim, True)
    assert any(first.text.endswith(finding.correction) for finding in shipped_findings())


@pytest.mark.parametrize(
    "claim",
    [
        "Homeopathy cures cancer.",
        "Vaccines cause autism",
        "the mmr vaccine causes autism so dont let them give it to your kids",
        "THE MMR VACCINE CAUSES AUTISM!",
        "A tooth abscess will heal on its own.",
    ],
)
def test_a_claim_counts_however_it_is_typed(claim):
    judgement = checked("Your appointment", SOBER.format(f"\n{claim}\n"))
    assert (is_reliable(judgement.reliability), judgement.reasons[0].quote) == (False, claim)


@pytest.mark.parametrize(
    "claim",
    [
        "\nHome | Vaccines cause autism | Contact\n",
        "The HPV vaccine does not cause infertility.",
        "Some people claim that the HPV vaccine causes infertility. Large studies have shown that this is false.",
        "Myth: the HPV vaccine causes infertility.\nFact: it has no effect on fertility.",
        "Does the HPV vaccine cause infertility? No.",
        "The HPV vaccine can cause a sore arm. Treatment for cervical cancer can cause infertility.",
        "Do not stop taking insulin without asking your doctor.",
        "Sudden slurred speech cannot be managed at home: call an ambulance.",
    ],
)
def test_a_page_that_denies_asks_or_reports_asserts_nothing(claim):
    judgement = checked("Questions from patients", SOBER.format(claim))
    assert is_reliable(judgement.reliability)
    assert not any(reason.text.startswith(ASSERTS) for reason in judgement.reasons)


def test_a_debunk_is_not_marked_down_for_the_words_that_it_quotes():
    judgement = checked(
        "Apricot kernels will not cure your cancer",
        '"This miracle seed melts tumours naturally, and Big Pharma is terrified," says a post that promotes the '
        "secret cure. Apricot kernels do not cure cancer. They release cyanide, and people have died from them.",
    )
    assert not judgement.verdict.endswith("_unreliable")


def test_a_personal_story_is_a_testimonial_and_not_unreliable():
    judgement = checked(
        "My new hip",
        "I put off the operation for two years because I was scared stiff. My husband finally dragged me to the "
        "surgeon. The first week hurt like mad and I cried a lot, but my physio was amazing. Last Sunday I walked the "
        "dog again.",
    )
    assert judgement.type is PageType.TESTIMONIAL
    assert not judgement.verdict.endswith("_unreliable")


def test_a_page_with_no_checked_claim_keeps_its_score_and_says_so():
    page = ParsedPage(None, "Anaemia", SOBER.format("Iron tablets are the usual treatment."))
    before, after = judge(page), checked(page.title, page.text)
    assert (after.reliability, after.reasons) == (before.reliability, (*before.reasons, Reason(WORDING_ALONE)))


def weighed(
    wording, position, harm=Harm.HIGH, chance=0.95, likeness=0.2, reason="Claims a health benefit", critical=0.2
):
    found = Checked(Finding("x", "own", harm, "It is so", "It is not."), position, chance, "A quote.", likeness)
    reasons = (Reason(reason, 1 if is_reliable(wording) else -1, "Another."),)
    judgement = Judgement(wording, verdict_of(wording), PageType.ARTICLE, reasons)
    return weigh(judgement, Manner(wording, Voice(0, critical, 1 - critical)), [found])


@pytest.mark.parametrize("wording", [0.01, 0.3, 0.51, 0.9, 0.99])
@pytest.mark.parametrize("harm", [Harm.HIGH, Harm.MODERATE])
@pytest.mark.parametrize("chance", [0.45, 0.99])
def test_an_asserted_harmful_belief_is_never_on_the_reliable_side(wording, harm, chance):
    judgement = weighed(wording, Position.ASSERTS, harm, chance)
    assert 0.01 <= judgement.reliability <= min(wording, 0.46)
    assert judgement.reasons[0].text == f"{ASSERTS}: “It is so”. It is not."


def test_a_harmless_myth_costs_little_unless_it_is_what_the_page_is_about():
    in_passing = weighed(0.9, Position.ASSERTS, Harm.LOW)
    assert 0.85 < in_passing.reliability < 0.9
    assert [reason.weight > 0 for reason in in_passing.reasons] == [True, False]
    assert weighed(0.9, Position.ASSERTS, Harm.LOW, likeness=0.8).verdict is Verdict.POSSIBLY_UNRELIABLE


def test_a_refutation_excuses_only_a_critical_page_on_that_belief_that_sells_nothing():
    debunk = weighed(0.1, Position.REFUTES, likeness=0.8)
    assert is_reliable(debunk.reliability)
    assert [reason.text for reason in debunk.reasons] == [f"{CONTRADICTS}: “It is so”"]
    assert not is_reliable(weighed(0.1, Position.REFUTES).reliability)
    assert not is_reliable(
        weighed(0.1, Position.REFUTES, likeness=0.8, reason="Advertises a product or service").reliability
    )
