"""Terms, the embedding, and the three groups of genre features: each a pure function of a Page."""

from pagegrove.features.lexical_rates import lexical
from pagegrove.features.presentation_cues import presentation
from pagegrove.features.structure import structural

__all__ = ["lexical", "presentation", "structural"]
