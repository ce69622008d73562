"""Whether the words between a treatment and a condition tie the two together."""

import re

from veracity.scoring.claims.prose.sentences import Sentence
from veracity.scoring.claims.prose.stance import clause_around

LONGEST_GAP = 22
"""In phrases, not counting other members of a list."""

_MORE_TREATMENTS = re.compile(r"^(?:[,&l()]{1,3}[dg]{0,2}[wnv]?T){1,8}\)?")
_MORE_CONDITIONS = re.compile(r"(?:C[,&l]{1,3}[dg]{0,2}[wnv]{0,2}){1,8}$")
_HARMED = re.compile(r"(?<!N)[XW][^VAf]*$")
_ROOT_CAUSE = re.compile(r"V[^VATCN,]{1,4}rX")  # "... kills the bacteria that cause ..."
_RIVAL = re.compile(r"[,&br][dg]?T(?=g?[xV])")
# "... is treated with T", "remedies for ... include T", "to ease ..., take T", and "if you have ..., T may help".
_BACKWARD = re.compile(
    r"y[^pfT]{0,3}$|[xl:][dg]{0,2}$|[uV][^fT]{0,3}$|^[^TVA]{0,8},[dgu]{0,2}$|Ar?g?x?$|^[^T]{0,4}$|[VA]p[dg]?$"
)
_TREATMENTS_BEFORE = re.compile(r"(?:[wnv]{0,2}[Twn][,&l]{1,2}){1,8}[dgwnv]?$")
_PLAIN = {
    "forward": re.compile(r"[gxN]{0,3}(?:V(?:p?V)?|d?g?A{1,2}f?)d?|f"),
    "backward": re.compile(r"[gxN]{1,4}Vyd?"),
}
_PATIENTS = ("patients", "survivors", "sufferers")


def link_features(sentence: Sentence, treatment: int, condition: int) -> list[str]:
    """What the model needs to know of the link, or nothing if the grammar rules one out."""
    tags = sentence.tags
    start, end = clause_around(tags, treatment)
    if treatment < condition:
        way, whole, lead = "forward", tags[treatment + 1 : condition], tags[start:treatment]
        gap = _MORE_CONDITIONS.sub("", _MORE_TREATMENTS.sub("", whole))
        possible = not _HARMED.search(_ROOT_CAUSE.sub("V", gap)) and not _RIVAL.search(gap) and condition < end
    else:
        way, whole, lead = "backward", tags[condition + 1 : treatment], tags[max(0, condition - 4) : condition]
        gap = _TREATMENTS_BEFORE.sub("", whole)
        possible = bool(_BACKWARD.search(gap)) and not _HARMED.search(lead)
        possible &= start <= condition or "C" not in tags[treatment:end]
    if not possible or len(gap) > LONGEST_GAP or _is_background(sentence, condition):
        return []
    features = [
        way,
        f"{way} gap {min(len(gap) // 3, 4)}",
        f"{way} starts {gap[:1]}",
        f"{way} ends {gap[-1:]}",
        f"{way} after {lead[-1:]}",
        f"then {tags[condition + 1 : condition + 2]}",
        f"list {len(whole) > len(gap)}",
        *(f"{way} over {tag}" for tag in sorted(set(gap))),
    ]
    if (cue := max(map(gap.rfind, "VAf"))) >= 0:
        features.append(f"{way} cue within {min(len(gap) - cue, 5)}")
        features.append(f"cue {sentence.phrases[min(treatment, condition) + 1 + max(map(whole.rfind, 'VAf'))][:5]}")
        features += (f"past cue {tag}" for tag in sorted(set(gap[cue + 1 :])))
    elif "V" in lead or "A" in lead or "u" in lead:
        features.append(f"{way} cue before")
    if _PLAIN[way].fullmatch(whole) and lead[-1:] not in ("p", "y", "&"):
        features.append("plain")
    return features


def _is_background(sentence: Sentence, condition: int) -> bool:
    """Music that "eases anxiety in cancer patients" does nothing for cancer."""
    after = sentence.phrases[condition + 1 : condition + 2]
    return bool(after) and after[0] in _PATIENTS and "C" in sentence.tags[:condition]
