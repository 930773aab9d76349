"""The shipped model: from a Page to its subject and genre."""

from pagegrove.model.reading import Guess, Reading
from pagegrove.model.shipped import Model, shipped_model

__all__ = ["Guess", "Model", "Reading", "shipped_model"]
