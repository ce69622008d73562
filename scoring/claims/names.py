"""Names, reduced to what two sites that mean the same thing will share. In doubt, names stay apart."""

import re
import unicodedata
from functools import lru_cache

_TRADE_MARKS = re.compile("[®™©℠]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLURAL_ACRONYM = re.compile(r"(?:(?<=[A-Z]{2})|(?<=[a-z]-\d))s\b")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
# Signs stay, since C, C++ and C# are three things, and so are HER2+ and HER2.
# The ranges hold the vowel marks of Asian scripts, which `\w` leaves out.
_WORD = re.compile(r"(?:\d+(?:\.\d+)*|(?:[^\W\d_]|[\u0900-\u109f\u1780-\u17ff\u3099\u309a])+)(?:\+{1,2}|#)?")
_ARTICLES = frozenset({"the", "a", "an"})
_NUMBERED = frozenset({"type", "stage", "phase", "grade", "class", "part", "volume", "mark"})
_AIDED = frozenset({"hearing", "sleep", "sleeping", "walking", "mobility", "digestive"})
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "one": "1", "two": "2", "three": "3", "four": "4"}
_NOT_PLURALS = frozenset(
    {"aids", "caries", "diabetes", "herpes", "hives", "lens", "measles", "mers", "mumps", "news", "pcos", "piles"}
    | {"rabies", "rickets", "sars", "scabies", "series", "shingles", "species", "pancreas", "pilates", "feces"}
)
_IRREGULAR = {
    "calories": "calorie",
    "children": "child",
    "cookies": "cookie",
    "feet": "foot",
    "leaves": "leaf",
    "lenses": "lens",
    "men": "man",
    "movies": "movie",
    "potatoes": "potato",
    "sinuses": "sinus",
    "smoothies": "smoothie",
    "teeth": "tooth",
    "tomatoes": "tomato",
    "viruses": "virus",
    "women": "woman",
}


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """Lower-case singular words without accents, punctuation or a leading article: `vitamin b12`, `type 2 diabetes`."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", _TRADE_MARKS.sub("", name)))
    text = _PLURAL_ACRONYM.sub("", text).casefold().replace("&", " and ")
    found = _WORD.findall(_THOUSANDS.sub("", _POSSESSIVE.sub("", text)))
    words: list[str] = []
    for word in found:
        last = words[-1] if words else ""
        if word[0].isdigit() and len(last) == 1 and last.isalpha():
            words[-1] += word
        elif word == "aids" and last in _AIDED:
            words.append("aid")
        else:
            words.append(_NUMERALS.get(word, _singular(word)) if last in _NUMBERED else _singular(word))
    return " ".join(words[1:] if len(words) > 1 and words[0] in _ARTICLES else words)


def _singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word[-1] != "s" or word in _NOT_PLURALS or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "xes", "ches")) and not word.endswith(("aches", "niches")):
        return word[:-2]
    return word[:-1]
