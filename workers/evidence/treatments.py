"""Treatment facts. The finder's claims only say what to ask: each fact is the answer that `verify` gives."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from veracity.corpus.database import Database
from veracity.corpus.facts.generations import current
from veracity.corpus.records import HELPS, NO, TREATMENT, UNCLEAR, Claim
from veracity.corpus.schema.facts import WITNESS, facts, statements
from veracity.scoring.claims.treatment import Treatment
from veracity.scoring.reader import Read
from veracity.scoring.truth.facts.ballots import Ballot, Finding
from veracity.scoring.truth.facts.matching import Item, Origin, Statement
from veracity.scoring.verify.conclusion import quotable
from veracity.scoring.verify.results import Answer, Side
from veracity.scoring.verify.statements import understand
from veracity.scoring.verify.weighing import FEWEST_SITES, Vote, weigh
from veracity.scoring.verify.witnesses import Witness
from veracity.workers.evidence.inquiry import Inquiry
from veracity.workers.evidence.kept_reader import kept_reader

_STATED = {Side.SUPPORTS: HELPS, Side.REFUTES: NO, Side.NEITHER: UNCLEAR}
_SIDES = {value: side for side, value in _STATED.items()}
_ANSWERED = {Answer.SUPPORTED: HELPS, Answer.REFUTED: NO, Answer.UNCLEAR: UNCLEAR}


@dataclass(frozen=True, slots=True)
class Question:
    item: Item
    treatment: Treatment
    raised: Sequence[Statement]
    """The claims that raise it, unread."""

    @property
    def sites(self) -> int:
        origins = [statement.origin for statement in self.raised]
        return min(len({origin.site for origin in origins}), len({origin.copy_group for origin in origins}))


def questions_of(items: Mapping[Item, Sequence[Statement]]) -> list[Question]:
    """Those that most sites raise come first, each named as most sites name it."""
    questions = []
    for item, raised in items.items():
        names = Counter(
            name for _, name in {(one.origin.site, (one.claim.object, one.claim.attribute)) for one in raised}
        )
        usual = min(names, key=lambda name: (-names[name], len(name[0] + name[1]), name))
        questions.append(Question(item, Treatment.of(*usual), raised))
    return sorted(questions, key=lambda question: (-question.sites, question.item.id))


def answered(database: Database, questions: Iterable[Question]) -> Iterator[Ballot]:
    """A ballot for each question on which two sites or more turn out to speak."""
    with kept_reader(database) as read:
        for question in questions:
            with database.read() as connection:
                ballot = _answer(connection, question, read)
            if len(ballot.votes) >= FEWEST_SITES:
                yield ballot


def read_ahead(database: Database, asked: Iterable[str]) -> None:
    """Make the readings that the answers to these statements will need."""
    with kept_reader(database) as read:
        for statement in asked:
            with database.read() as connection:
                Inquiry.open(connection, understand(statement).core).witnesses(connection, read)


def _answer(connection: Connection, question: Question, read: Read) -> Ballot:
    treatment = question.treatment
    inquiry = Inquiry.open(connection, understand(treatment.statement).core)
    heard = _heard_before(connection, question.item, inquiry.basis) or _heard(inquiry.witnesses(connection, read))
    votes = [
        Statement(origin, WITNESS, Claim(TREATMENT, treatment.name, treatment.attribute, value, quote))
        for origin, value, quote in heard
    ]
    answer, probability = weigh([Vote(_SIDES[value], origin.reliability) for origin, value, _ in heard], inquiry.kind)
    return Ballot(question.item, votes, votes, Finding(_ANSWERED[answer], probability, inquiry.basis, question.raised))


def _heard(witnesses: Sequence[Witness]) -> list[tuple[Origin, str, str]]:
    quotes = {one.page.id: one.quote for side in Side for one in quotable(witnesses, side)}
    pages = ((one.page, _STATED[one.side]) for one in witnesses)
    return [(Origin(p.id, p.site, p.reliability, p.id), value, quotes.get(p.id, "")) for p, value in pages]


def _heard_before(connection: Connection, item: Item, basis: str) -> list[tuple[Origin, str, str]]:
    """The current fact's witnesses, if nothing that they depend on has changed."""
    generation = current(connection)
    if connection.scalar(select(facts.c.basis).where(facts.c.generation == generation, facts.c.id == item.id)) != basis:
        return []
    own = statements.c.generation == generation, statements.c.fact_id == item.id, statements.c.position == WITNESS
    rows = connection.execute(select(statements).where(*own))
    return [(Origin(row.page_id, row.site, row.reliability, row.copy_group), row.value, row.evidence) for row in rows]
