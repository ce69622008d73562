"""Hierarchical clustering, with the linkages and distances that Martin tried."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from veracity.corpus.errors import VeracityError
from veracity.scoring.models.arrays import Floats, Indices
from veracity.scoring.models.martin.choices import Distance, Linkage
from veracity.scoring.models.martin.inputs import candidate_columns, centre_and_spread, columns_of, squash, standardise

MOST_PAGES = 5000
"""Time and memory grow with the square of the pages."""

_METRICS = {Distance.MAXIMUM: "chebyshev", Distance.MANHATTAN: "cityblock"}


def feature_vectors(features: Floats, *, scaled: bool) -> Floats:
    """Martin's features. An unknown value is taken to be the mean of the known ones."""
    values = columns_of(features)[:, candidate_columns(further=False, collapsed=False)]
    if scaled:
        return standardise(squash(values), *centre_and_spread(squash(values)))
    return np.where(np.isnan(values), centre_and_spread(values)[0], values)


def check(pages: int, distance: Distance, linkage: Linkage) -> None:
    if linkage is Linkage.WARD and distance is not Distance.EUCLIDEAN:
        raise VeracityError("Ward's linkage needs the euclidean distance")
    if not 2 <= pages <= MOST_PAGES:
        raise VeracityError(f"clustering takes 2 to {MOST_PAGES:,} pages; choose them by site, query or type")


def merges_of(vectors: Floats, distance: Distance, linkage: Linkage) -> Floats:
    """SciPy's linkage matrix. A vector of zeros has no direction, so its cosine with any other is taken as 0."""
    distances = np.nan_to_num(pdist(vectors, _METRICS.get(distance, distance.value)), copy=False, nan=1.0)
    merges: Floats = hierarchy.linkage(distances.clip(0), linkage.value)
    return merges


def cut(merges: Floats, clusters: int) -> Indices:
    """Each page's cluster, numbered from 1 in the dendrogram's order. Ties in height cannot change their count."""
    in_steps = merges.copy()
    in_steps[:, 2] = np.arange(1, len(merges) + 1)
    found = hierarchy.fcluster(in_steps, max(len(merges) + 1 - clusters, 0), "distance")
    in_order = dict.fromkeys(found[hierarchy.leaves_list(merges)])
    numbers = {cluster: number for number, cluster in enumerate(in_order, 1)}
    return np.array([numbers[cluster] for cluster in found], np.intp)
