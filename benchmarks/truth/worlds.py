"""Made-up claims with known answers: `python -m benchmarks.truth.worlds` scores each method on them.

Each world has one trait that real data has, so that no method is judged on the reference data alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from statistics import mean

from veracity.scoring.truth import Method, Truth, reconcile

Row = tuple[str, str, str, str]


@dataclass(frozen=True)
class World:
    claims: list[Row]
    answers: dict[tuple[str, str], str]
    tolerance: float = 0.0

    def is_right(self, item: tuple[str, str], value: str) -> bool:
        answer = self.answers[item]
        return abs(float(value) - float(answer)) <= self.tolerance if self.tolerance else value == answer

    def accuracy(self, truth: Truth) -> float:
        return mean(self.is_right((fact.object, fact.attribute), fact.value) for fact in truth.facts)


def _answers(
    items: int, draw: Callable[[], object], attributes: tuple[str, ...] = ("a",)
) -> dict[tuple[str, str], str]:
    return {(f"o{number}", attribute): str(draw()) for number in range(items) for attribute in attributes}


def _word(random: Random) -> str:
    return "".join(random.choices("bcdfghjklm", k=6))


def _guess(random: Random, answer: str, accuracy: float, wrong_values: int = 10) -> str:
    return answer if random.random() < accuracy else f"{answer}{'nopqrstuvw'[random.randrange(wrong_values)]}"


def uneven(random: Random, items: int = 500) -> World:
    """Independent sources, from poor to good."""
    answers = _answers(items, lambda: _word(random))
    accuracies = {f"s{number}": random.uniform(0.2, 0.9) for number in range(20)}
    claims = [
        (source, *item, _guess(random, answer, accuracies[source]))
        for item, answer in answers.items()
        for source in random.sample(list(accuracies), 5)
    ]
    return World(claims, answers)


def copiers(random: Random, items: int = 500, bystanders: int = 0, ring: int = 8) -> World:
    """A ring of sources mostly copy a poor one, and outnumber the six honest ones."""
    answers = _answers(items, lambda: _word(random))
    claims: list[Row] = []
    for item, answer in answers.items():
        original = _guess(random, answer, 0.5)
        stated = {f"honest{number}": _guess(random, answer, 0.75) for number in range(6)}
        stated |= {f"copy{n}": original if random.random() < 0.85 else _guess(random, answer, 0.5) for n in range(ring)}
        if bystanders:
            stated[f"bystander{random.randrange(bystanders)}"] = _guess(random, answer, 0.6)
        claims += [(source, *item, value) for source, value in stated.items() if random.random() < 0.8]
        claims.append(("original", *item, original))
    return World(claims, answers)


def copiers_in_a_crowd(random: Random, items: int = 500) -> World:
    return copiers(random, items, bystanders=200)


def a_large_ring(random: Random, items: int = 500) -> World:
    return copiers(random, items, ring=20)


def camps(random: Random, items: int = 200) -> World:
    """Careless sources and their mirrors outnumber the careful, and on one attribute they share a misunderstanding."""
    answers = _answers(items, lambda: _word(random), ("disputed", "b", "c", "d"))
    claims = []
    for item, answer in answers.items():
        stated = {f"careful{number}": _guess(random, answer, 0.97) for number in range(5)}
        for number in range(4):
            value = _guess(random, f"{answer}x", 0.8) if item[1] == "disputed" else _guess(random, answer, 0.55)
            stated |= {f"careless{number} mirror{mirror}": value for mirror in range(3)}
        claims += [(source, *item, value) for source, value in stated.items() if random.random() < 0.8]
    return World(claims, answers)


def a_stale_minority(random: Random, items: int = 500) -> World:
    """Seven accurate sources agree as closely as copiers do. Four others often share a value that is out of date."""
    answers = _answers(items, lambda: _word(random))
    claims = []
    for item, answer in answers.items():
        old = _word(random) if random.random() < 0.4 else answer
        stated = {f"fresh{number}": _guess(random, answer, 0.97) for number in range(7)}
        stated |= {f"stale{number}": _guess(random, old, 0.8) for number in range(4)}
        claims += [(source, *item, value) for source, value in stated.items() if random.random() < 0.85]
    return World(claims, answers)


def misleading_items(random: Random, items: int = 500) -> World:
    """Each item draws all its sources toward labels of its own, so that a crowd is often wrong together."""
    answers = _answers(items, lambda: random.choice("abcd"))
    claims = []
    for item, answer in answers.items():
        appeal = [random.gammavariate(1.5 if label == answer else 0.4, 1) for label in "abcd"]
        claims += [(f"s{number}", *item, *random.choices("abcd", appeal)) for number in random.sample(range(25), 9)]
    return World(claims, answers)


def leaning(random: Random, items: int = 500) -> World:
    """Two sources in three say yes to most things."""
    answers = _answers(items, lambda: random.choice(["yes", "no"]))
    claims = []
    for item, answer in answers.items():
        for number in random.sample(range(30), 9):
            says_yes = {"yes": 0.97, "no": 0.7} if number % 3 else {"yes": 0.85, "no": 0.15}
            claims.append((f"s{number}", *item, "yes" if random.random() < says_yes[answer] else "no"))
    return World(claims, answers)


def few_labels_each(random: Random, items: int = 500) -> World:
    """Many sources that each give a few of five labels."""
    answers = _answers(items, lambda: random.choice("abcde"))
    accuracies = [random.uniform(0.35, 0.9) for _ in range(items // 2)]
    claims = [
        (f"s{number}", *item, answer if random.random() < accuracies[number] else random.choice("abcde"))
        for item, answer in answers.items()
        for number in random.sample(range(len(accuracies)), 4)
    ]
    return World(claims, answers)


def an_even_crowd(random: Random, items: int = 2000) -> World:
    """Sources that are equally good and say little, so that nothing beats counting them."""
    answers = _answers(items, lambda: random.choice("ab"))
    claims = [
        (f"s{number}", *item, answer if random.random() < 0.5 else random.choice("ab"))
        for item, answer in answers.items()
        for number in random.sample(range(items // 4), 3)
    ]
    return World(claims, answers)


def ratings(random: Random, items: int = 2000, top: int = 7) -> World:
    """Harsh and lenient raters, who mostly miss by a step."""
    answers = _answers(items, lambda: random.randint(1, top))
    raters = [(f"s{number}", random.gauss(0, 0.4), random.uniform(0.4, 1.3)) for number in range(60)]
    claims = [
        (source, *item, str(min(max(round(random.gauss(int(answer) + bias, spread)), 1), top)))
        for item, answer in answers.items()
        for source, bias, spread in random.sample(raters, 5)
    ]
    return World(claims, answers)


def fine_ratings(random: Random, items: int = 500) -> World:
    """The scale has too many steps to be a set of labels."""
    return ratings(random, items, top=20)


def noisy_numbers(random: Random, items: int = 500) -> World:
    """Measurements that never quite agree, with outliers."""
    answers = _answers(items, lambda: round(random.uniform(20, 90), 2))
    claims = []
    for item, answer in answers.items():
        for number in random.sample(range(15), 7):
            spread = 30 if random.random() < 0.05 else 0.3 * 1.3**number
            claims.append((f"s{number}", *item, f"{random.gauss(float(answer), spread):.2f}"))
    return World(claims, answers, tolerance=1.0)


def specialists(random: Random, items: int = 250) -> World:
    """Each source knows one of two subjects."""
    answers = _answers(items, lambda: _word(random), ("art", "law"))
    claims = [
        (f"s{number}", *item, _guess(random, answer, 0.9 if (item[1] == "art") == number % 2 else 0.3, 3))
        for item, answer in answers.items()
        for number in random.sample(range(12), 5)
    ]
    return World(claims, answers)


WORLDS = (
    uneven,
    copiers,
    copiers_in_a_crowd,
    a_large_ring,
    camps,
    a_stale_minority,
    misleading_items,
    leaning,
    few_labels_each,
    an_even_crowd,
    ratings,
    fine_ratings,
    noisy_numbers,
    specialists,
)


def main() -> None:
    print(f"{'':20}", *(f"{method:>12}" for method in Method))
    for make in WORLDS:
        worlds = [make(Random(seed)) for seed in range(100, 105)]
        figures = (mean(world.accuracy(reconcile(world.claims, method)) for world in worlds) for method in Method)
        print(f"{make.__name__:20}", *(f"{figure:12.1%}" for figure in figures))


if __name__ == "__main__":
    main()
