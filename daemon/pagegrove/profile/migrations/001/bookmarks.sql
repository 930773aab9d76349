-- Imported bookmarks, with their folders and separators, as one tree.
CREATE TABLE bookmarks (
    id INTEGER PRIMARY KEY,  -- siblings stand in this order
    parent_id INTEGER REFERENCES bookmarks ON DELETE CASCADE,  -- NULL at the top
    page_id INTEGER REFERENCES pages ON DELETE CASCADE,  -- NULL for all but bookmarks of web pages
    kind TEXT NOT NULL CHECK (kind IN ('bookmark', 'folder', 'separator')),
    title TEXT NOT NULL,
    url TEXT NOT NULL,  -- as it was saved
    tags TEXT NOT NULL,  -- JSON
    note TEXT NOT NULL,
    added INTEGER,
    modified INTEGER,
    role TEXT NOT NULL,  -- which of a browser's own folders this is, or ''
    extra TEXT NOT NULL  -- JSON: attributes that only other programs use
);
CREATE INDEX bookmarks_by_parent ON bookmarks (parent_id);
CREATE INDEX bookmarks_by_page ON bookmarks (page_id);

-- Which pages each browser has bookmarked. The addresses stay in the browser.
CREATE TABLE browser_bookmarks (
    digest INTEGER NOT NULL,  -- of the page's key
    client TEXT NOT NULL,
    page_id INTEGER REFERENCES pages ON DELETE CASCADE,  -- NULL until the page is stored
    PRIMARY KEY (digest, client)
) WITHOUT ROWID;
CREATE INDEX browser_bookmarks_by_page ON browser_bookmarks (page_id);

-- How the last download of a bookmarked page ended, so that a run can be resumed.
CREATE TABLE fetches (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL,
    at REAL NOT NULL
);

CREATE TRIGGER bookmark_added AFTER INSERT ON bookmarks WHEN new.page_id IS NOT NULL BEGIN
    UPDATE pages SET bookmarked = 1 WHERE id = new.page_id AND NOT bookmarked;
END;
CREATE TRIGGER browser_bookmark_added AFTER INSERT ON browser_bookmarks BEGIN
    UPDATE pages SET bookmarked = 1 WHERE id = new.page_id AND NOT bookmarked;
END;
CREATE TRIGGER browser_bookmark_linked AFTER UPDATE OF page_id ON browser_bookmarks BEGIN
    UPDATE pages SET bookmarked = 1 WHERE id = new.page_id AND NOT bookmarked;
END;
CREATE TRIGGER browser_bookmark_removed AFTER DELETE ON browser_bookmarks BEGIN
    UPDATE pages SET bookmarked = 0 WHERE id = old.page_id
        AND NOT EXISTS (SELECT 1 FROM bookmarks WHERE page_id = old.page_id)
        AND NOT EXISTS (SELECT 1 FROM browser_bookmarks WHERE page_id = old.page_id);
END;
