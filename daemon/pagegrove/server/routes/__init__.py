"""The route table."""

from pagegrove.server.routes import bookmarks, clients, filters, library, pages, tree

ROUTES = [route for module in (clients, pages, library, filters, tree, bookmarks) for route in module.routes]
