import pytest

from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.parsing.page import ParsedPage


def claims(text, title="", kind="quantity"):
    return [(c.object, c.attribute, c.value) for c in prose_claims(ParsedPage(None, title, text)) if c.kind == kind]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The maximum daily dose of paracetamol is 4 g.", [("paracetamol", "maximum daily dose", "4 g")]),
        (
            "Adults should not take more than 4,000 mg of acetaminophen in 24 hours.",
            [("acetaminophen", "maximum daily dose (adults)", "4000 mg")],
        ),
        (
            "The maximum daily dose of ibuprofen is 1200 mg for adults and 40 mg/kg for children.",
            [
                ("ibuprofen", "maximum daily dose (adults)", "1200 mg"),
                ("ibuprofen", "maximum daily dose per kg (children)", "40 mg"),
            ],
        ),
        (
            "For adults, the maximum dose of aspirin is 1 g at a time and 4 g a day.",
            [("aspirin", "maximum single dose (adults)", "1 g"), ("aspirin", "maximum daily dose (adults)", "4 g")],
        ),
        (
            "Children aged 6 to 11 must not exceed 250 mg of naproxen twice a day.",
            [("naproxen", "maximum single dose (children, 6 to 11 years)", "250 mg")],
        ),
        (
            "The RDA for zinc is 11mg for men and 8mg for women.",
            [("zinc", "recommended daily intake (men)", "11 mg"), ("zinc", "recommended daily intake (women)", "8 mg")],
        ),
        (
            "The tolerable upper intake level for vitamin D is 4,000 IU a day.",
            [("vitamin D", "upper daily intake", "4000 IU")],
        ),
        ("The incubation period of measles is 10 to 12 days.", [("measles", "incubation period", "10-12 days")]),
        (
            "Chickenpox has an incubation period of two to three weeks.",
            [("Chickenpox", "incubation period", "2-3 weeks")],
        ),
        (
            "The median incubation period for COVID-19 is 5 days.",
            [("COVID-19", "median incubation period", "5 days")],
        ),
        (
            "A normal resting heart rate for adults is between 60 and 100 beats per minute.",
            [("resting heart rate", "normal range (adults)", "60-100 bpm")],
        ),
        (
            "The normal range for fasting blood sugar is 70–99 mg/dL.",
            [("fasting blood sugar", "normal range", "70-99 mg/dL")],
        ),
    ],
)
def test_quantities(text, expected):
    assert claims(text, title="Health") == expected


@pytest.mark.parametrize(
    "text",
    [
        "The maximum dose of ibuprofen is 800 mg.",  # A day, or at a time?
        "The maximum dose of methotrexate is 25 mg a week.",
        "Is the maximum daily dose of ibuprofen 800 mg?",
        "The maximum daily dose of ibuprofen is not 8000 mg.",
        "Each ibuprofen tablet contains 200 mg.",
        "Giving it to a child.\nThe maximum daily dose of ibuprofen is 600 mg.",
        "The incubation period of measles can be up to 21 days.",
        "The incubation period of this disease is 3 days.",
    ],
)
def test_a_quantity_in_doubt_is_not_claimed(text):
    assert claims(text) == []


def test_the_title_may_name_the_thing():
    text = "The maximum daily dose is 1200 mg."
    assert claims(text, title="Ibuprofen: how to take it") == [("Ibuprofen", "maximum daily dose", "1200 mg")]
    assert claims(text, title="Ibuprofen or aspirin?") == []
    assert claims(text, title="Ibuprofen for children") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Patients with irritable bowel syndrome (IBS) have pain.", ("IBS", "irritable bowel syndrome")),
        (
            "Take non-steroidal anti-inflammatory drugs (NSAIDs) for pain.",
            ("NSAIDs", "non-steroidal anti-inflammatory drugs"),
        ),
        ("Try ibuprofen (Advil) for pain.", ("Advil", "ibuprofen")),
        ("Pertussis, also known as whooping cough, is an infection.", ("Pertussis", "whooping cough")),
        ("Thiamine (also called vitamin B1) is a supplement.", ("Thiamine", "vitamin B1")),
    ],
)
def test_aliases(text, expected):
    assert claims(text, kind="alias") == [(expected[0], "alias", expected[1])]


@pytest.mark.parametrize(
    "text",
    [
        "Try an antihistamine (Benadryl) for hives.",
        "Statins (Lipitor) lower cholesterol.",
        "The diabetes clinic in Boston (USA) treats patients.",
        "A lack of iron, also known as anemia, is common in patients.",
    ],
)
def test_what_is_no_alias(text):
    assert claims(text, kind="alias") == []
