"""Made-up passages of short, plain sentences, which the labelled passages have too few of."""

from random import Random

from benchmarks.claims.labels import Label, Passage, passage_of
from veracity.corpus.records import UNREAD
from veracity.scoring.claims.prose.lexicon import with_s
from veracity.scoring.claims.prose.topics import is_vague
from veracity.scoring.claims.word_lists import listed_names

PASSAGES = 600
_VERBS = (
    *("treat", "relieve", "ease", "reduce", "help", "improve", "shorten", "soothe", "heal", "lower", "fight", "cure"),
    *("prevent", "protect against", "lower the risk of", "reduce the risk of", "ward off", "stop", "reverse"),
)
_WITH_VERBS = """
{t} {does} {c}|{t} {does} {c}|{t} can {do} {c}|{t} may {do} {c}|{t} does not {do} {c}|{t} will not {do} {c}
{t} doesn't {do} {c}|Research shows that {t} {does} {c}|There is no evidence that {t} {does} {c}|Use {t} to {do} {c}
It is not known whether {t} {does} {c}|It is a myth that {t} {does} {c}|Some people claim that {t} {does} {c}
Trials found that {t} did not {do} {c}|{t} is used to {do} {c}|{t} {does} {c} in children
{t} helps to {do} {c}|{t} can help {do} {c}|{t} is known to {do} many conditions, such as {c}
"""
_HELPING = """
{t} is good for {c}|{t} works for {c}|{t} is useless against {c}|{c} is treated with {t}|Try {t} for {c}
Take {t} for {c}
{c} can be relieved by {t}|{t} is an effective treatment for {c}|{t} has no effect on {c}|{t} helps with {c}
Doctors recommend {t} for {c}|{t} is not effective for {c}|{t} is no better than a placebo for {c}
{c} may be treated with {t}|{c} can be managed with {t}|{c} responds well to {t}|The best remedy for {c} is {t}
"""
_NO_CLAIM = """
{t} causes {c}|{t} can trigger {c}|{t} does not cause {c}|{t} may increase the risk of {c}|{c} is a side effect of {t}
Do not use {t} if you have {c}|People with {c} should avoid {t}|Too much {t} leads to {c}|{t} is not linked to {c}
Tell your doctor about any {c} before you start {t}|{t} is not safe for people with {c}|A lack of {t} causes {c}
{t} helps you burn calories
"""


def plain_passages() -> list[Passage]:
    random = Random(0)
    treatments, conditions = (
        [name for kind in kinds for name in listed_names(kind) if not is_vague(name)]
        for kinds in (("treatment", "drug"), ("condition",))
    )
    passages = []
    for _ in range(PASSAGES):
        sentences, labels = [], []
        for _ in range(random.choice((1, 1, 2, 3))):
            t, named = random.choice(treatments), random.sample(conditions, random.choice((1, 1, 1, 1, 2, 4)))
            named = [with_s(name) if random.random() < 0.2 and not name.endswith("s") else name for name in named]
            c = " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))
            [forms] = random.choices((_WITH_VERBS, _HELPING, _NO_CLAIM), (5, 3, 3))
            verb, space, rest = random.choice(_VERBS).partition(" ")
            form = random.choice(forms.strip().replace("\n", "|").split("|"))
            text = form.format(t=t, c=c, do=verb + space + rest, does=with_s(verb) + space + rest)
            sentences.append(text)
            labels += [] if forms is _NO_CLAIM else [Label(t, name, UNREAD) for name in named]
        passages.append(passage_of(_joined(sentences, random), labels))
    return passages


def _joined(clauses: list[str], random: Random) -> str:
    text = clauses[0][0].upper() + clauses[0][1:]
    for clause in clauses[1:]:
        link = random.choice((". ", ". ", ". ", ", but ", ", and "))
        text += link + (clause[0].upper() if link == ". " else clause[0].lower()) + clause[1:]
    return text + "."
