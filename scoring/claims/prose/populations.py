"""Whom, or in what circumstances, a quantity is for."""

import re

_GROUPS = {
    "adults": r"adults?|grown-ups?",
    "children": r"child(?:ren)?|kids?|pa?ediatric|toddlers?|boys?|girls?",
    "infants": r"infants?|bab(?:y|ies)|newborns?|neonat\w+",
    "teenagers": r"teen(?:ager)?s?|adolescents?",
    "older people": r"elderly|seniors?|older (?:adults?|people|patients)|geriatric",
    "men": r"men|man|males?",
    "women": r"women|woman|females?",
    "pregnancy": r"pregnan\w+",
    "breastfeeding": r"breast-?feeding|lactati\w+|nursing",
    "liver disease": r"(?:liver|hepatic) (?:disease|impairment|problems?)|cirrhosis",
    "kidney disease": r"(?:kidney|renal) (?:disease|impairment|problems?|failure)",
    "diabetes": r"with diabetes|diabetics",
    "smokers": r"smokers?",
    "athletes": r"athletes?",
    "dogs": r"dogs?|pupp(?:y|ies)|canine",
    "cats": r"cats?|kittens?|feline",
    "over the counter": r"over[- ]the[- ]counter|otc|without a prescription|non-?prescription",
    "on prescription": r"prescription|(?:medical|doctor's) supervision",
    "by injection": r"intravenous\w*|injections?|subcutaneous\w*",
    "extended release": r"(?:extended|sustained|modified)[- ]release",
}
_GROUP = re.compile("|".join(rf"\b({spellings})\b" for spellings in _GROUPS.values()), re.IGNORECASE)
_NAMES = list(_GROUPS)
_SEXES = frozenset({"men", "women"})
_NOT_BY_DEFAULT = frozenset({"children", "infants", "teenagers", "dogs", "cats"})
_BOUNDS = {"over": r"over|above|older|and up|at least|more than", "under": r"under|below|younger|up to|less than"}
_SPAN = r"\d{1,3}(?: ?(?:-|–|to|through|and) ?\d{1,3})?"
_AGE = re.compile(
    rf"(?:(?:over|under|above|below|up to|(?:older|younger|less|more) than) (?:the )?)?"
    rf"(?:age[ds]? (?:of )?{_SPAN}(?: (?:years?|months?))?|{_SPAN}[ -](?:years?|yrs?|months?|kg|pounds|lbs)\b"
    rf"|(?<=over |nder )\d{{1,2}}\b|{_SPAN}(?= (?:and|or) (?:older|over|up)))"
    rf"(?:[ -]olds?| of age)?(?: (?:and|or) (?:older|over|above|up|younger|under))?",
    re.IGNORECASE,
)


def population_in(text: str) -> list[str]:
    """Groups in a fixed order, then ages or weights, such as `["children", "6 to 12 years"]`."""
    groups = {_NAMES[(found.lastindex or 1) - 1] for found in _GROUP.finditer(text)}
    if groups >= _SEXES:
        groups -= _SEXES
    elif groups & _SEXES:
        groups.discard("adults")
    return [name for name in _NAMES if name in groups] + [_age(found[0].lower()) for found in _AGE.finditer(text)]


def may_not_be_adults(text: str) -> bool:
    return not _NOT_BY_DEFAULT.isdisjoint(population_in(text))


def _age(written: str) -> str:
    bound = [name for name, spellings in _BOUNDS.items() if re.search(spellings, written)]
    unit = next((name for name in ("month", "kg", "pound", "lb") if name in written), "year")
    return " ".join([*bound, " to ".join(re.findall(r"\d+", written)), unit if unit == "kg" else f"{unit}s"])
