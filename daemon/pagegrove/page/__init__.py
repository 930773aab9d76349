"""HTML to a Page: one parse, main content, weighted regions, links and layout counts."""

from pagegrove.page.page import Link, Page, Region
from pagegrove.page.reading import read_page

__all__ = ["Link", "Page", "Region", "read_page"]
