"""Every method, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from pagegrove.learn import classifiers, extraction, neighbours, rules, selection, weighting
from pagegrove.learn.selection import average, maximum

Stage = Literal["features", "weighting", "selection", "extraction", "classifier", "search", "neighbours"]
STAGES: tuple[Stage, ...] = get_args(Stage)


class Setting(NamedTuple):
    """The number after a name's colon. It is a whole number if the default is."""

    meaning: str
    default: float
    least: float
    most: float


@dataclass(frozen=True)
class Name:
    stage: Stage
    summary: str
    make: Callable[..., Any] | None = None  # follows the stage's protocol
    setting: Setting | None = None
    companions: str = ""  # a classifier's choice for each stage that the user leaves open
    holds: Literal["counts", "measures", "meaning"] = "counts"  # features: "meaning" comes from the shipped model
    reads_counts: bool = False  # a classifier that cannot take negative weights


def _criterion(summary: str, criterion: selection.Criterion) -> Name:
    return Name("selection", summary, criterion, Setting("features kept", 2000, 1, 1e6))


def _both_ways(name: str, summary: str, by_category: selection.Criterion) -> dict[str, Name]:
    return {
        f"{name}-avg": _criterion(f"{summary}, averaged over categories", average(by_category)),
        f"{name}-max": _criterion(f"{summary}, in the best category", maximum(by_category)),
    }


def _classifier(
    summary: str, make: classifiers.Classifier | None, setting: Setting | None, companions: str, counts: bool = False
) -> Name:
    return Name("classifier", summary, make, setting, companions, reads_counts=counts)


_TFIDF = "words log-tfidf"
_FEWER = "chi-square-max:2000"

NAMES: dict[str, Name] = {
    "words": Name("features", "Stemmed words, without stop words"),
    "ngrams": Name("features", "Phrases", setting=Setting("most words in one", 3, 1, 3)),
    "regions": Name("features", "Phrases weighted by region, as the daemon reads them"),
    "structure": Name(
        "features", "Words, those of title and meta counting more", setting=Setting("alpha", 4.0, 1, 100)
    ),
    "characters": Name(
        "features", "Runs of characters in the address, title and first text", setting=Setting("length", 5, 2, 5)
    ),
    "anchors": Name("features", "The text of links to the page"),
    "extended-anchors": Name("features", "The text of links to the page and 25 words either side"),
    "synonyms": Name("features", "Words, each also counting its synonyms", setting=Setting("least cosine", 0.7, 0, 1)),
    "lexical": Name("features", "Genre: function words and key words", holds="measures"),
    "presentation": Name("features", "Genre: syntax, complexity, characters and layout", holds="measures"),
    "structural": Name("features", "Genre: blocks, links, forms, schema types and the address", holds="measures"),
    "embedding": Name("features", "The shipped multilingual embedding", holds="meaning"),
    "shipped": Name("features", "The shipped model's subject and genre scores", holds="meaning"),
    "binary": Name("weighting", "Present or absent", weighting.binary),
    "tf": Name("weighting", "Term frequency", weighting.term_frequency),
    "relative-tf": Name("weighting", "Term frequency over page length", weighting.relative_frequency),
    "tfidf": Name("weighting", "TF-IDF at length one", weighting.tfidf),
    "log-tfidf": Name("weighting", "The same with logarithmic term frequency", weighting.log_tfidf),
    "joachims": Name("weighting", "Joachims' variant of TF-IDF", weighting.joachims),
    "balanced": Name("weighting", "Absent terms count too", weighting.balanced),
    "document-frequency": _criterion("Pages with the feature", selection.document_frequency),
    **_both_ways("mutual-information", "Mutual information", selection.mutual_information),
    "cross-entropy": _criterion("Expected cross entropy", selection.cross_entropy),
    **_both_ways("odds-ratio", "Odds ratio", selection.odds_ratio),
    "information-gain": _criterion("Information gain", selection.information_gain),
    **_both_ways("chi-square", "Chi-square", selection.chi_square),
    **_both_ways("simple-chi-square", "Simplified chi-square", selection.simple_chi_square),
    "uniqueness": _criterion("Share of the feature's pages in one category", maximum(selection.uniqueness)),
    "lsi": Name(
        "extraction", "Latent semantic indexing", extraction.latent_semantic_indexing, Setting("factors", 200, 1, 1000)
    ),
    "word-clusters": Name(
        "extraction", "Distributional word clustering", extraction.word_clusters, Setting("clusters", 200, 1, 5000)
    ),
    "rocchio": _classifier("Rocchio's prototypes", classifiers.rocchio, Setting("beta", 1.0, 0, 100), _TFIDF),
    "prtfidf": _classifier("Joachims' probabilistic Rocchio", classifiers.prtfidf, None, "words relative-tf", True),
    "svm": _classifier("Linear support vector machine", classifiers.svm, Setting("cost", 1.0, 1e-6, 1e6), _TFIDF),
    "perceptron": _classifier("Perceptron", classifiers.perceptron, Setting("epochs", 15, 1, 1000), _TFIDF),
    "lms": _classifier("Least mean squares", classifiers.least_mean_squares, Setting("rate", 0.1, 1e-6, 1), _TFIDF),
    "network": _classifier(
        "Network with a hidden layer", classifiers.network, Setting("units", 64, 1, 2000), f"{_TFIDF} {_FEWER}"
    ),
    "llsf": _classifier(
        "Linear least squares fit", classifiers.linear_least_squares, Setting("penalty", 1.0, 1e-6, 1e6), _TFIDF
    ),
    "ripper": _classifier("RIPPER's rules", rules.ripper, Setting("revisions", 2, 0, 10), f"words binary {_FEWER}"),
    "association-rules": _classifier(
        "Association rules", rules.association_rules, Setting("least confidence", 0.7, 0, 1), "words binary"
    ),
    "decision-tree": _classifier(
        "CART", rules.decision_tree, Setting("cost of a split; 0 validates", 0.0, 0, 1e3), f"words binary {_FEWER}"
    ),
    "knn": _classifier("Nearest neighbours", classifiers.nearest_neighbours, Setting("k", 30, 1, 1000), _TFIDF),
    "naive-bayes": _classifier(
        "Naive Bayes", classifiers.naive_bayes, Setting("smoothing", 1.0, 1e-6, 1e3), "words tf", True
    ),
    "complement-bayes": _classifier(
        "Complement naive Bayes", classifiers.complement_bayes, Setting("smoothing", 0.3, 1e-6, 1e3), _TFIDF, True
    ),
    "discriminant": _classifier(
        "Linear discriminant", classifiers.discriminant, Setting("shrinkage", 0.2, 1e-3, 1), "embedding log-tfidf"
    ),
    "choi-peng": _classifier("Choi and Peng's single path, exactly as published", None, None, "regions"),
    "flat": Name("search", "All categories at once"),
    "path": Name("search", "Down one path of the hierarchy, with features selected globally"),
    "siblings": Name("search", "Down one path, with features selected among each node's children"),
    "neighbours-bayes": Name(
        "neighbours", "Linked pages' categories as evidence", neighbours.bayes_vote, Setting("weight", 1.0, 0, 10)
    ),
    "neighbours-similarity": Name(
        "neighbours", "Linked pages vote by similarity", neighbours.similarity_vote, Setting("threshold", 3.0, 0, 1e3)
    ),
}
