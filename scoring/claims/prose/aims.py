"""Whether a passage speaks of helping, preventing or curing a condition."""

import re

from veracity.corpus.records import Aim
from veracity.scoring.claims.prose.lexicon import lexicon

_CUE = re.compile(
    r"""\b(?:(?P<PREVENT>prevent|prophyla|protect|risk|avoid|ward|stav|at\ bay|less\ likely|chances?\ of|incidence)
    | (?P<CURE>cur(?:e|ing|ative))
    | (?P<HELP>treat|therap|relie[fv]|eas(?:e|ing)|remed|heal(?!th)|sooth|alleviat|manag|improv|shorten|symptom|control
      | (?:reduc|lower|decreas|help|fight|combat)\w*+(?!\ (?:\w+\ ){0,4}(?:risk|chance|incidence|prevent|cure))))""",
    re.IGNORECASE | re.VERBOSE,
)
_VACCINE = re.compile(r"(?i)vaccin|immuni[sz]ation")


def aim_of(name: str, before: str, condition: str, after: str) -> Aim:
    """From the word that governs the condition, which stands between `before` and `after`."""
    if lexicon().tags.get(condition.lower()) in ("G", "M"):  # No one hopes to prevent sleep, or to cure blood pressure.
        return Aim.HELP
    earlier, later = next(reversed(list(_CUE.finditer(before))), None), _CUE.search(after)
    # As in "flu prevention", or "there is no cure for eczema, but steroids ease it".
    looks_ahead = later and (later.start() <= 1 or name not in before)
    cue = later if looks_ahead else earlier or later
    if cue and cue.lastgroup:
        return Aim[cue.lastgroup]
    return Aim.PREVENT if _VACCINE.search(name) else Aim.HELP
