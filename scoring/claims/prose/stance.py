"""What one sentence says of a treatment: that it helps, that it does not, or that this is open.

The patterns read the tags of `lexicon.TAGS`.
"""

import re
from enum import StrEnum

from veracity.scoring.claims.prose.sentences import Sentence


class Stance(StrEnum):
    HELPS = "helps"
    NO = "no"
    UNCLEAR = "unclear"


# An opening "although ...," or "if ...," is a clause. Others start at "but", "if", ", and X is" or "and it".
_CLAUSE_BREAK = re.compile(r"^[bi][^,bi]{2,30},|(?<!^)(?:b|i(?!u))|,&(?=[edg]?[gwnT]?x|[eN])|&(?=e|gx)")
_ASIDE = re.compile(r"\([^()]{0,30}\)")
_DENIED_AFTER = re.compile(
    # "... does not help", but not "has no effect on toxicity" or "does not work at once"
    r"(?<!r)(?<!rx)N[^,XWTCNr&]{0,5}[VAOE](?![VAOEpgdexC]{0,3}[Xj])"
    r"|(?<!N)(?<!Nd)D"  # ... is useless
    r"|Nxg?u(?![iypwvg])"  # ... should not be used
    r"|[EA][gx]{0,2}xg?L"  # ... the evidence is weak
)
_DENIED_BEFORE = re.compile(
    r"N[^,XTCN]{0,4}[EO][^NX]{0,14}$"  # no good evidence that ...
    r"|N[^,XTCN&]{0,3}A[^,CNX]{0,2}[pyf][^,CN]{0,4}$"  # no benefit from ...
    r"|(?<!N)(?<!Nd)D[^N]{0,12}$"  # the myth that ...
    r"|(?<!r)N[^,XTN]{0,3}[VA][^,TN]{0,4}y[^,N]{0,3}$"  # is not cured by ...
)
_NEGATIVE = re.compile("[NDL]")
_NEITHER = ("neither", "nor")
_WARNED_OFF = re.compile(
    r"(?<!r)(?<!rx)(?:N[xgp]{0,2}(?:[wv]p)?u|Zg?u)[^CNVAy]{0,8}$"  # you should not apply ...
    r"|^b?,?g?x?N[wvnuVg][^xN]{0,14}[yu][^xN]{0,5}$"  # never cover it with ...
)
_REBUTTAL = re.compile(r"^[^TC]*N[^,XTCN]{0,3}E[^TC]{0,5}[erd][^TC]{0,4}$|^[b,g]{0,2}e[wR]?[xg]{0,2}(?:d?g?D|Nx?[EV]$)")
_NO_CURE = re.compile(r"(?i)(?:not|n['’]t)(?: \w+){0,2} (?:cur(?:e|ative|ed)|reverse)\b(?!,? (?:or|nor|treat|prevent))")
_WORSENS = re.compile(r"[^NTVArXZ]{0,8}W")
# A negation comes too late after another treatment, a doubt, or a whole claim ("eases pain, with no dose best").
_SETTLED = re.compile(r".*[^T,&Nl]T|.*U.*,|[gx]{0,2}V[^,]*C[^,]*,")
_AFTERTHOUGHT = re.compile(r"b[^TC,]{0,4}?(?:(?P<denial>N[^,XTCN]{0,3}E(?![^,]*[TCjX]))|U(?![^,]*[TC]))")
_CONCESSION = re.compile(r"b[exg]{0,4}V[^ND]*$")  # "..., but it reduced ..."
_BENEFIT = re.compile(r"[VA]|u[^X]{0,6}f|^f|fq?C|gOr")
_HARM = re.compile(r"[^VA]{0,8}[XW]")
_WITHHELD = re.compile(
    r"\b(?:(?:reduc|lower|cut|stop|eliminat|remov|decreas|avoid|quit|limit|restrict)\w*(?: back on| down on| your)?"
    r"|giv\w+ up|less|low|low in|low levels of|lack of|deficien\w+ (?:in|of))$"
)
_PRECAUTION = re.compile(
    r"(?i)(?:\bnot|n['’]t|\bnever|\bavoid)(?: \w+){0,3}? "
    r"(?:recommended|suitable|appropriate|advised|given?|used?|taken?)\b"
    r".{0,40}\b(?:child|kid|bab(?:y|ies)|infant|pregnan"
    r"|under\b|younger|elderly|patients|people (?:with|who)|anyone)"
)
_BODILY = re.compile(
    r"(?i)\b(?:body|bodies|cells?|muscles?)(?: \w+){0,2} (?:\w*not|\w+n['’]t|never)(?: \w+){0,2} use\b"
    r"|(?:not|n['’]t) work (?:as (?:it|they) should|properly|correctly|normally)\b"
)
_LINK = re.compile(r"(?i)\b(?:link|connection|association)s? between\b")
_SOME_CASES = re.compile(r"(?i)\b(?:certain|some|these|such) (?:\w+ )?(?:types|kinds|forms|patients|cases)\b")
_PURPOSE = re.compile(r"(?i)\b(?:to|for|for the) (?:treat|prevent|reduc|reliev)")
_RIVAL = re.compile(r"(?i)\b(?:than|superior to|compared (?:to|with)|versus|as effective as)\b")
_CONTROL = re.compile(r"(?i)placebo|sham|dummy|control|no treatment|nothing|those who|did not|sugar pill|than good")


def clause_around(tags: str, at: int) -> tuple[int, int]:
    start = 0
    for found in _CLAUSE_BREAK.finditer(tags):
        cut = found.end() if found.start() == 0 else found.start()
        if cut > at:
            return start, cut
        start = cut
    return start, len(tags)


def stance_of(sentence: Sentence, treatment: int) -> Stance | None:
    """The stance of its clause on the treatment here. Questions, suppositions and a study's aims take none."""
    tags = sentence.tags
    start, end = clause_around(tags, treatment)
    previous = sentence.phrases[treatment - 1] if treatment else ""
    supposed = tags[start] == "i" and (start > 0 or end < len(tags))
    if "?" in tags[start:] or supposed or "Q" in tags[start:end] or _is_withheld(sentence, treatment):
        return None
    before, after = _ASIDE.sub("", tags[start:treatment]), _ASIDE.sub("", tags[treatment + 1 : end])
    if previous in _NEITHER or (_NEGATIVE.search(tags) and (_DENIED_BEFORE.search(before) or _is_denied(after))):
        return _denial(sentence, end)
    if (("N" in before or "Z" in before) and _WARNED_OFF.search(before)) or _WORSENS.match(after):
        is_qualified = "i" in tags or "y" in after or "X" in before or "T" in before[:3]
        return None if is_qualified or _is_beside_the_point(sentence.text) else Stance.NO
    clause = before + after
    if "U" in clause or "R" in clause:
        return Stance.UNCLEAR
    benefit = _BENEFIT.search(clause)
    if benefit is None or _HARM.match(after) or "N" in clause[: benefit.start()]:
        return None
    afterthought = _AFTERTHOUGHT.match(tags, end)
    return Stance.HELPS if afterthought is None else Stance.NO if afterthought["denial"] else Stance.UNCLEAR


def denies_only_a_cure(sentence: Sentence) -> bool:
    """What "is not a cure" may still help."""
    return _NO_CURE.search(sentence.text) is not None


def denies_a_link(sentence: Sentence) -> bool:
    """There being "no link between" two things may deny a harm as well as a benefit."""
    return _LINK.search(sentence.text) is not None


def is_rebuttal(sentence: Sentence) -> bool:
    """Whether it denies the sentence before it, as "There is no evidence for this claim" does."""
    return _REBUTTAL.search(sentence.tags) is not None


def _denial(sentence: Sentence, end: int) -> Stance | None:
    """What is left of a denial that ends here, once the rest of its sentence is read."""
    if _is_comparison(sentence.text) or _is_beside_the_point(sentence.text):
        return None
    is_mixed = _CONCESSION.match(sentence.tags, end) and not denies_only_a_cure(sentence)
    return Stance.UNCLEAR if is_mixed else Stance.NO


def _is_comparison(text: str) -> bool:
    """To be no better than another treatment is not to be useless."""
    return _RIVAL.search(text) is not None and _CONTROL.search(text) is None


def _is_beside_the_point(text: str) -> bool:
    """That "the body cannot use insulin" describes a disease, not a treatment that fails."""
    return _is_precaution(text) or _BODILY.search(text) is not None


def _is_precaution(text: str) -> bool:
    """That it is "not recommended for infants" says nothing of the effect, unless a purpose follows."""
    found = _PRECAUTION.search(text)
    if _SOME_CASES.search(text):
        return True
    return found is not None and _PURPOSE.search(text, found.start()) is None


def _is_withheld(sentence: Sentence, treatment: int) -> bool:
    """In "cutting salt lowers blood pressure" it is not salt that helps."""
    return _WITHHELD.search(" ".join(sentence.phrases[max(0, treatment - 2) : treatment])) is not None


def _is_denied(after: str) -> bool:
    denial = _DENIED_AFTER.search(after)
    return denial is not None and not _SETTLED.match(after, 0, denial.start())
