"""Which of the values stated for one item agree, and which forms of them are the fullest."""

from collections import Counter
from collections.abc import Iterable, Mapping

from veracity.scoring.values import recognise
from veracity.scoring.values.fullness import abridges, listed_people
from veracity.scoring.values.kinds import Kind

COMPARED = 20
"""Of more values than this, only the most often stated are compared with each other."""


class Forms:
    """Values that share a vaguer form are a family: "March 2010", "June 2010" and "2010".

    Families are rivals, and so are the fullest forms within one. A vaguer form takes no side between those.
    """

    __slots__ = ("_counts", "_of_people", "families", "fullest")

    def __init__(self, counts: Counter[str], *, of_people: bool) -> None:
        self._counts, self._of_people = counts, of_people
        # Of two ways to write one value, the longer comes first and stands for both.
        texts = sorted(self._counts, key=lambda text: (-self._counts[text], text))[:COMPARED]
        texts.sort(key=lambda text: (-len(text), text))
        above = {text: [other for other in texts if other == text or self._abridges(text, other)] for text in texts}
        tops = [t for t in texts if above[t][0] == t and all(t in above[other] for other in above[t])]
        self.fullest: Mapping[str, tuple[str, ...]] = {
            text: tuple(top for top in tops if top in above.get(text, ())) or (text,) for text in self._counts
        }
        """For each value, the fullest forms that it may stand for."""
        families: dict[str, tuple[str, ...]] = {}
        for forms in self.fullest.values():
            joined = tuple(sorted({member for form in forms for member in families.get(form, (form,))}))
            families |= dict.fromkeys(joined, joined)
        self.families: Mapping[str, tuple[str, ...]] = {
            text: families[forms[0]] for text, forms in self.fullest.items()
        }
        """For each value, all the fullest forms of its family."""

    @classmethod
    def of(cls, attribute: str, values: Iterable[str]) -> "Forms":
        counts = Counter(values)
        return cls(counts, of_people=len(counts) > 1 and recognise(attribute, sorted(counts)) is Kind.PEOPLE)

    def _abridges(self, short: str, full: str) -> bool:
        """A list that leaves someone out stays a rival, or nothing would show which sites drop co-authors."""
        drops_someone = self._of_people and len(listed_people(short)) < len(listed_people(full))
        return not drops_someone and abridges(short, full, of_people=self._of_people)
