"""What users choose among. The command line imports this, so it imports nothing heavy."""

from enum import StrEnum


class Algorithm(StrEnum):
    WORDING = "wording"
    """The learner of the shipped model, which reads the text and takes no feature set."""
    TREE = "tree"
    BAYES = "bayes"
    SVM = "svm"
    CLOSEST = "closest"
    VOTE = "vote"

    @property
    def takes_features(self) -> bool:
        return self not in (Algorithm.WORDING, Algorithm.CLOSEST)


class FeatureSet(StrEnum):
    ALL = "all"
    GAIN = "gain"
    SUBSET = "subset"
    CORRELATION = "correlation"
    COLLAPSED = "collapsed"


class Task(StrEnum):
    RELIABLE = "reliable"
    UNRELIABLE = "unreliable"
    COMMERCIAL = "commercial"
    LINKS = "links"
    LEAFLET = "leaflet"
    SIDE = "side"
    SCALE = "scale"
    TYPE = "type"


class Grouping(StrEnum):
    QUERY = "query"
    COLLECTION = "collection"


class Vectors(StrEnum):
    LSA = "lsa"
    FEATURES = "features"
    RAW = "raw"


class Distance(StrEnum):
    COSINE = "cosine"
    EUCLIDEAN = "euclidean"
    MAXIMUM = "maximum"
    MANHATTAN = "manhattan"
    CANBERRA = "canberra"


class Linkage(StrEnum):
    COMPLETE = "complete"
    AVERAGE = "average"
    SINGLE = "single"
    WARD = "ward"
