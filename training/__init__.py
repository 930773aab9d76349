"""Rebuilds the shipped model. See docs/model-card.md."""
