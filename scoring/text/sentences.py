"""Where sentences end. Trained weights depend on these rules."""

import re
from weakref import WeakKeyDictionary

from veracity.scoring.text.tokens import Tokens, matches_at

_NEVER_LAST = (
    "Dr Drs Mr Mrs Ms Prof Profs Assoc Asst Rev Fr Hon Sen Rep Gov Lt Col Capt Sgt St Mt Ft [Vv]s [Cc]f [Ee].g [Ii].e "
    "[Ee]g ie viz [Ii]ncl excl esp www"
)
_BEFORE_NUMBERS = (
    "[Nn]o Nos [Ff]ig Figs [Vv]ol p pp ca [Aa]pprox [Aa]vg [Ee]st [Mm]ax Min [Rr]ef Tab [Tt]el ext Ch Sec Art Pat al "
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"
)
_SELDOM_LAST = r"[A-Z] a.m p.m al Jr Sr Inc Ltd Co Corp Bros Dept Univ Inst Natl Hosp Ave Blvd Rd [Aa]pprox tsp tbsp"
_LETTERED = "[Vv]itamin [Hh]epatitis [Ii]nfluenza [Oo]mega [Tt]ype"
_OPENERS = (
    "A After All Also Although An And As At Because But Each For He Here How However I If In It Its Many Most On One "
    "Other Our People She So Some That The Their There These They This Those To We What When While Why You Your"
)


def _after(words: str, ending: str = "[.]") -> str:
    """A pattern for the place behind any of the words. A lookbehind has one width, so there is one for each."""
    widths: dict[int, list[str]] = {}
    for word in words.split():
        widths.setdefault(len(re.sub(r"\[.*?\]", "_", word)), []).append(word.replace(".", r"\."))
    return "(?:{})".format("|".join(rf"(?<=\b(?:{'|'.join(alike)}){ending})" for alike in widths.values()))


_END = re.compile(
    rf"""\n | [.!?]
    (?:(?<=[a-z]{{5}}\.)(?<!pprox\.) | (?<=[!?])  # Most stops follow a word too long to be an abbreviation.
      | (?!{_after(_NEVER_LAST)} | (?=\s?[\d($£€]){_after(_BEFORE_NUMBERS)} | (?<=^\d\.) | (?<=^\d\d\.))
        (?:(?!{_after(_SELDOM_LAST)}) | {_after(_LETTERED, "[ ][A-Z][.]")}
          | (?=["”’\[] | \s(?:{"|".join(_OPENERS.split())})[\s,’'])))
    ["”’')\]]{{0,2}}
    (?:(?:[ ]?\[\d[\d,–\ -]{{0,12}}\]){{1,6}} | [¹²³⁰⁴-⁹]{{1,9}}  # Marks of footnotes.
      | (?<=[^\d\s][.!?"”’)])\d{{1,3}}(?:[,–-][ ]?\d{{1,3}}){{0,6}}(?=\s[A-Z]))?+
    (?:[^\S\n]{{1,99}}+(?![a-z\s]) | (?=[A-Z][a-z])(?<!\s\.))""",
    re.VERBOSE | re.MULTILINE,
)


_KNOWN: WeakKeyDictionary[Tokens, list[int]] = WeakKeyDictionary()


def sentence_bounds(text: str | Tokens) -> list[int]:
    """The offset where each sentence starts, then the text's length. Every line ends a sentence.

    Stages that pass the same `Tokens` share the work and the list.
    """
    tokens = Tokens(text) if isinstance(text, str) else text
    if (bounds := _KNOWN.get(tokens)) is None:
        ends = map(re.Match.end, matches_at(_END, tokens.text, tokens.offsets_of(".!?\n")))
        bounds = _KNOWN[tokens] = sorted({0, *ends, len(tokens.text)})
    return bounds
