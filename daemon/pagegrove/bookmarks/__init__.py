"""Bookmark files, filing plans and the page fetcher."""
