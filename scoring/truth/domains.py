"""Finds the attributes whose values come from a small closed set, such as yes and no, or one to five stars."""

import numpy as np

from veracity.scoring.truth.arrays import Ints, factorise_pairs

MOST_LABELS = 12
_USES_PER_LABEL = 5


def label_domains(fact_attribute: Ints, fact_value: Ints, attributes: int) -> Ints:
    """A number for each attribute's set of labels, or -1. Attributes that draw on one set share its number."""
    attribute, value, _ = factorise_pairs(fact_attribute, fact_value)
    labels, uses = np.bincount(attribute, minlength=attributes), np.bincount(fact_attribute, minlength=attributes)
    small = labels <= MOST_LABELS
    attribute, value = attribute[small[attribute]], value[small[attribute]]

    # Attributes join through shared labels. A chain longer than this would hold too many labels anyway.
    group = np.arange(attributes)
    for _ in range(MOST_LABELS):
        lowest = np.full(int(value.max(initial=0)) + 1, attributes)
        np.minimum.at(lowest, value, group[attribute])
        np.minimum.at(group, attribute, lowest[value])
    group_labels = np.bincount(factorise_pairs(group[attribute], value)[0], minlength=attributes)[group]
    group_uses = np.bincount(group, uses, attributes)[group]
    together = (
        small & (group_labels > 1) & (group_labels <= MOST_LABELS) & (group_uses >= _USES_PER_LABEL * group_labels)
    )
    alone = small & (labels > 1) & (uses >= _USES_PER_LABEL * labels)
    return np.where(together, group, np.where(alone, attributes + np.arange(attributes), -1))
