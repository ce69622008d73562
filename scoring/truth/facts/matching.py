"""Which claims are about the same thing: identifiers first, then names, then the names that the corpus defines."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import combinations

from veracity.corpus.records import TREATMENT, Aim, Claim, is_reliable
from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.synonyms import usual_name
from veracity.scoring.claims.treatment import Treatment

ALIAS = "alias"
HEALTH_KINDS = frozenset({TREATMENT, "quantity", "drug", "condition"})
"""Prose and tables name these alike, and aliases apply to them. A book called MS is not multiple sclerosis."""
AGREED_SHARE = 0.8
"""Of the sites that define a name, how many must give it one meaning."""
NEUTRAL = 0.5
MAX_KEY = 300

Meanings = Mapping[tuple[str, str], str]
"""By kind and normalised name: the identifier of the thing, or for the kind `alias`, its agreed name."""


@dataclass(frozen=True, slots=True)
class Origin:
    """The page that a claim comes from."""

    page_id: int
    site: str
    reliability: float | None
    copy_group: int
    """Near-duplicate pages share one."""

    @property
    def credit(self) -> float:
        return NEUTRAL if self.reliability is None else self.reliability

    @property
    def is_unreliable(self) -> bool:
        return self.reliability is not None and not is_reliable(self.reliability)


@dataclass(frozen=True, slots=True)
class Statement:
    origin: Origin
    position: int
    claim: Claim


@dataclass(frozen=True, slots=True)
class Item:
    """One attribute of one thing."""

    id: int
    """63 bits of a digest, the same in any process and generation."""
    name_key: str | None = field(compare=False)
    """None if an identifier names the thing, which sites may then call what they like."""
    attribute_key: str = field(compare=False)


def learn_meanings(statements: Sequence[Statement], known: Meanings | None = None) -> Meanings:
    """What the names in these statements stand for. What is `known` from the whole corpus is not overruled."""
    known = known or {}
    aliases = _aliases(s for s in statements if s.claim.kind == ALIAS)
    learnt = {(ALIAS, name): known.get((ALIAS, meaning), meaning) for name, meaning in aliases.items()}
    identifiers: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for claim in (statement.claim for statement in statements):
        if claim.identifier:
            identifiers[claim.kind, key_of(claim.object)].add(claim.identifier)
    # A name that several editions or variants share stands for none of them, which is recorded as itself.
    learnt |= {name: min(found) if len(found) == 1 else name[1] for name, found in identifiers.items()}
    return learnt | dict(known)


def key_of(name: str) -> str:
    return (name_key(name) or name)[:MAX_KEY]


class Matcher:
    def __init__(self, statements: Iterable[Statement], meanings: Meanings) -> None:
        self._meanings = meanings
        self._on_page: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        for statement in statements:
            if statement.claim.kind == ALIAS and (pair := _definition(statement.claim)):
                self._on_page[statement.origin.page_id, pair[0]].add(pair[1])

    def item(self, statement: Statement) -> Item:
        claim = statement.claim
        name, attribute = key_of(claim.object), key_of(claim.attribute)
        family = "health" if claim.kind in HEALTH_KINDS and claim.kind != TREATMENT else claim.kind
        if claim.kind in HEALTH_KINDS:
            name = self._agreed(name, statement.origin)
        if claim.kind == TREATMENT:
            treatment = Treatment.of(claim.object, claim.attribute)
            attribute = self._agreed(key_of(treatment.condition), statement.origin)
            family += "" if treatment.aim is Aim.HELP else f" {treatment.aim}"
        thing = claim.identifier or self._meanings.get((claim.kind, name), name)
        digest = blake2b(f"{family}\0{thing}\0{attribute}".encode(errors="replace"), digest_size=8).digest()
        return Item(int.from_bytes(digest) >> 1, name if thing == name else None, attribute)

    def _agreed(self, name: str, origin: Origin) -> str:
        """A page's own definition comes before the corpus's."""
        own = self._on_page.get((origin.page_id, name), ())
        name = min(own) if len(own) == 1 else name
        return usual_name(self._meanings.get((ALIAS, name), name))


def _definition(claim: Claim) -> tuple[str, str] | None:
    short, long = key_of(claim.object), key_of(claim.value)
    return None if short == long or _differ(short, long) else (short, long)


def _differ(one: str, other: str) -> bool:
    """Whether a number, a letter or an added word tells two names apart, as with type 1 and type 2."""
    ours, theirs = set(one.split()), set(other.split())
    our_marks, their_marks = ({word for word in words if _is_mark(word)} for words in (ours, theirs))
    if our_marks == their_marks:
        return not our_marks and (ours < theirs or theirs < ours)
    our_digits, their_digits = ("".join(filter(str.isdigit, name)) for name in (one, other))
    both_marked = bool(our_marks and their_marks)
    return bool(ours & theirs) or (both_marked and (our_digits != their_digits or not our_digits))


def _is_mark(word: str) -> bool:
    return len(word) == 1 or not word.isalpha()


def _aliases(definitions: Iterable[Statement]) -> dict[str, str]:
    """Each name's agreed form. Unreliable pages alone cannot make one remedy pass for another."""
    defined: defaultdict[str, defaultdict[str, list[Origin]]] = defaultdict(lambda: defaultdict(list))
    for statement in definitions:
        if not statement.origin.is_unreliable and (pair := _definition(statement.claim)):
            defined[pair[0]][pair[1]].append(statement.origin)
    means = {}
    for short, longs in defined.items():
        sites = {long: min(len({o.site for o in by}), len({o.copy_group for o in by})) for long, by in longs.items()}
        best = max(sites, key=lambda long: sites[long])
        # Two letters stand for too many things to take one site's word for it.
        if sites[best] >= max(AGREED_SHARE * sum(sites.values()), 2 if len(short) <= 2 and short.isalpha() else 1):
            means[short] = best
    families: defaultdict[str, list[str]] = defaultdict(list)
    for name in means:
        families[_end_of_chain(name, means)].append(name)
    return {
        name: root
        for root, names in families.items()
        if _is_one_thing([root, *names])
        for name in names
        if name != root
    }


def _end_of_chain(name: str, means: Mapping[str, str]) -> str:
    """Two names may each be defined by the other, and then the longer is kept."""
    chain = [name]
    while chain[-1] in means and len(chain) < 5:
        if means[chain[-1]] in chain:
            return max(chain[chain.index(means[chain[-1]]) :], key=lambda member: (len(member), member))
        chain.append(means[chain[-1]])
    return chain[-1]


def _is_one_thing(names: Sequence[str]) -> bool:
    """Two definitions, each plausible, may still join vitamin B6 to vitamin B12. So many names are no synonyms."""
    return len(names) <= 12 and not any(_differ(one, other) for one, other in combinations(names, 2))
