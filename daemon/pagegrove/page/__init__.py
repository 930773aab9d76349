"""HTML to a Page: one parse, main content, weighted regions, links and layout counts."""

from pagegrove.page.page import Link, Page, Region
from pagegrove.page.reading import decode_html, read_page

__all__ = ["Link", "Page", "Region", "decode_html", "read_page"]
