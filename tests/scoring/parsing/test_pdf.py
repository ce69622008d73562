from textwrap import wrap

import pytest

from tests.scoring.parsing.samples import PROSE, pdf_of
from veracity.corpus.records import Document
from veracity.scoring.parsing import parse

TEXT = (
    f"{PROSE} Smoke, pollen and cold air can each set off an attack, so it helps to know which of them affects you. "
    "Exercise is safe for nearly everyone, and it makes the lungs stronger over time. Keep the blue inhaler with you "
    "wherever you go, and replace it before it runs out. Call for help if ten puffs bring no relief."
)


def read(*pages):
    return parse(Document(None, pdf_of(pages), "application/pdf"))


def flowed(*pages):
    return " ".join(read(*pages).text.split())


def parts_of(count, width):
    lines = wrap(TEXT, width)
    size = -(-len(lines) // count)
    return [lines[start : start + size] for start in range(0, len(lines), size)]


def by_row(columns, step, drop=0):
    cells = [(row, number, text) for number, lines in enumerate(columns) for row, text in enumerate(lines)]
    return [(text, 40 + step * number, 700 - 12 * row - drop * number) for row, number, text in sorted(cells)]


MARGINS = {
    "odd and even": lambda n: [(f"Living with asthma {n}" if n % 2 else f"{n} Hill Clinic", 40 + n % 2 * 400, 760)],
    "two rows": lambda n: [("Hill Clinic", 40, 770), ("Reviewed in 2024", 40, 758), (f"- {n} -", 300, 30)],
    "a journal's": lambda n: [("J Lung 2020;14:311-318", 40, 30), (str(310 + n), 540, 30)],
    "roman": lambda n: [(["i", "ii", "iii", "iv"][n - 1], 300, 30)],
}


@pytest.mark.parametrize("count", [3, 4])
@pytest.mark.parametrize("name", MARGINS)
def test_running_headers_and_page_numbers_stay_out_of_sentences(name, count):
    assert flowed(*(lines + MARGINS[name](n) for n, lines in enumerate(parts_of(count, 40), 1))) == TEXT


def test_margins_remain_in_the_whole_text():
    page = read(*(lines + MARGINS["two rows"](n) for n, lines in enumerate(parts_of(2, 60), 1)))
    assert page.whole_text.count("Reviewed in 2024") == 1


def test_rows_that_differ_only_in_their_figures_are_no_headers():
    pages = [[f"Take {dose} mg a day.", f"Stop after {dose * 3} days."] for dose in (5, 20, 40)]
    assert read(*pages).text.split("\n") == [line for page in pages for line in page]


@pytest.mark.parametrize(("count", "width", "drop"), [(2, 48, 0), (2, 48, 5), (3, 32, 0), (4, 24, 0)])
def test_columns_stored_row_by_row_are_read_one_by_one(count, width, drop):
    heading = "Living with asthma from day to day: what you can do yourself, and when to ask for help"
    page = [(heading, 40, 740), *by_row(parts_of(count, width), 540 // count, drop), ("Further reading", 40, 400)]
    assert flowed(page) == f"{heading} {TEXT} Further reading"


@pytest.mark.parametrize(
    "rows",
    [
        [("Medicine", "Dose"), ("Salbutamol", "100 mcg"), ("Budesonide", "200 mcg"), ("Prednisolone", "40 mg")],
        [
            (f"You wake {often} at night.", f"See a nurse within {days} days.")
            for often, days in enumerate((9, 5, 2, 1))
        ],
        [(f"a cough that lasts {weeks} weeks", f"ask for test number {weeks}") for weeks in range(2, 7)],
    ],
)
def test_a_table_is_read_row_by_row(rows):
    assert read(by_row(list(zip(*rows, strict=True)), 250)).text.split("\n") == [" ".join(row) for row in rows]


@pytest.mark.parametrize(
    ("first", "second", "word"),
    [
        ("inflam-", "mation", "inflammation"),
        ("treat-", "ment", "treatment"),
        ("beclo-", "metasone", "beclometasone"),
        ("with-", "out", "without"),
        ("long-", "term", "long-term"),
        ("self-", "management", "self-management"),
        ("steroid-", "sparing", "steroid-sparing"),
        ("COVID-", "19", "COVID-19"),
        ("5-", "10", "5-10"),
        ("short-", "and long-acting", "short- and long-acting"),
        ("health-", "care, as health-care", "health-care, as health-care"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_the_word_has_it(first, second, word):
    assert read([f"We spoke of {first}", f"{second} today."]).text == f"We spoke of {word} today."


def test_a_sentence_is_one_line_even_if_it_wraps_before_a_name():
    lines = ["What to do", "Everyone who has an inhaler should be seen by", "Nurse Holt once a year."]
    assert read(lines).text == f"{lines[0]}\n{lines[1]} {lines[2]}"


def test_raised_digits_do_not_join_a_number():
    raised = ") Tj /F1 6 Tf 4 Ts ({}) Tj /F1 10 Tf 0 Ts (".format
    assert read([f"Over 10{raised(9)} cells by the age of 50{raised(1)} or so."]).text == (
        "Over 10^9 cells by the age of 50[1] or so."
    )
