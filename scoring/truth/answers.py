"""Known answers: they steer a run, or score one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from veracity.scoring.truth.arrays import Flags
from veracity.scoring.truth.graph import Graph, value_numbers
from veracity.scoring.values import HARMONISERS, read_value
from veracity.scoring.values.fullness import abridges
from veracity.scoring.values.kinds import Kind, Reading

Answers = Mapping[tuple[str, str], str]


def read_answer(graph: Graph, item: int, text: str) -> tuple[Reading, list[Reading]] | None:
    """An answer and the item's facts, read in each other's light. None if the answer is blank."""
    kind = graph.kinds[graph.item_attribute[item]]
    if (answer := read_value(text, kind)) is None:
        return None
    readings = [*map(graph.reading, range(*graph.item_bounds[item : item + 2])), answer]
    parsed = {index: reading for index, reading in enumerate(readings) if reading.parts is not None}
    if len({reading.form for reading in parsed.values()}) > 1:
        for index, reading in zip(parsed, HARMONISERS[kind](list(parsed.values()), [1] * len(parsed)), strict=True):
            readings[index] = reading
    *stated, answer = readings
    if kind is not Kind.PEOPLE and all(reading.key != answer.key for reading in stated):
        # The answer "2010" bears out the only date that is stated in that year.
        facts = enumerate(range(*graph.item_bounds[item : item + 2]))
        fuller = [index for index, fact in facts if abridges(text, graph.value(fact))]
        answer = stated[fuller[0]] if len(fuller) == 1 else answer
    return answer, stated


def match_answers(graph: Graph, answers: Answers) -> tuple[Graph, Flags, Flags]:
    """The graph with a fact for each answer that no source states; the right facts; and all facts of their items."""
    right = np.zeros(graph.facts, bool)
    unstated: dict[int, tuple[str, Reading]] = {}
    for (name, attribute), text in sorted(answers.items()):
        item = graph.find_item(name, attribute)
        if item is not None and (found := read_answer(graph, item, text)):
            answer, keys = found[0], [reading.key for reading in found[1]]
            if answer.key in keys:
                right[graph.item_bounds[item] + keys.index(answer.key)] = True
            else:
                unstated[item] = text, answer
    if unstated:
        graph, right = _with_facts(graph, right, unstated)
    return graph, right, graph.by_item(right.astype(np.float64))[graph.fact_item] > 0


def _with_facts(graph: Graph, right: Flags, added: Mapping[int, tuple[str, Reading]]) -> tuple[Graph, Flags]:
    texts, readings = zip(*added.values(), strict=True)
    numbers = np.arange(len(added))
    all_readings = [*graph.readings, *readings]
    item = np.append(graph.fact_item, list(added))
    reading = np.append(graph.fact_reading, len(graph.readings) + numbers)
    value = value_numbers(all_readings)[reading]
    order = np.lexsort((value, item))
    place = np.argsort(order)
    larger = replace(
        graph,
        texts=[*graph.texts, *texts],
        readings=all_readings,
        fact_item=item[order],
        fact_reading=reading[order],
        fact_text=np.append(graph.fact_text, len(graph.texts) + numbers)[order],
        fact_value=value[order],
        vote_fact=place[graph.vote_fact],
        claim_fact=np.where(graph.claim_fact < 0, -1, place[graph.claim_fact]),
    )
    return larger, np.append(right, np.ones(len(added), bool))[order]
