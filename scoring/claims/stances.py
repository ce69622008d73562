"""The reader's answers, made into claims."""

from collections.abc import Sequence
from dataclasses import replace

from veracity.corpus.records import HELPS, NO, TREATMENT, UNCLEAR, UNREAD, Aim, Claim
from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.synonyms import usual_name
from veracity.scoring.claims.treatment import Treatment
from veracity.scoring.reader import SURE_ALONE, Read, Stance

_VALUES = {Stance.SUPPORTS: HELPS, Stance.REFUTES: NO, Stance.OPEN: UNCLEAR}


def read_claims(claims: Sequence[Claim], read: Read) -> list[Claim]:
    """Give unread claims their stance, and keep at most one for each treatment, condition and aim.

    A page that denies something often states it first, so its denial stands. Other claims pass unchanged.
    """
    unread = {at: Treatment.of(claim.object, claim.attribute) for at, claim in enumerate(claims) if _is_unread(claim)}
    if not unread:
        return list(claims)
    readings = read([(treatment.statement, claims[at].evidence) for at, treatment in unread.items()])
    sure = [
        (at, reading)
        for at, reading in zip(unread, readings, strict=True)
        if reading.stance in _VALUES and reading.probability >= SURE_ALONE
    ]
    sure.sort(key=lambda one: (one[1].stance is not Stance.REFUTES, -one[1].probability))
    stated = {_pair(claim) for claim in claims if claim.kind == TREATMENT and not _is_unread(claim)}
    settled = {}
    for at, reading in sure:
        if (pair := _pair(claims[at])) not in stated:
            stated.add(pair)
            settled[at] = replace(claims[at], value=_VALUES[reading.stance])
    return [settled.get(at, claim) for at, claim in enumerate(claims) if at in settled or at not in unread]


def _is_unread(claim: Claim) -> bool:
    return claim.kind == TREATMENT and claim.value == UNREAD


def _pair(claim: Claim) -> tuple[str, str, Aim]:
    treatment = Treatment.of(claim.object, claim.attribute)
    return usual_name(name_key(treatment.name)), usual_name(name_key(treatment.condition)), treatment.aim
