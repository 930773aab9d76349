-- Times are seconds since 1970, UTC. Every file of a migration runs in one transaction, in order of name.

-- Facts about the profile itself, and the user's settings. Values are JSON.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,  -- equal for addresses of one page
    url TEXT NOT NULL,
    site TEXT NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    lang TEXT NOT NULL DEFAULT '',
    notes TEXT NOT NULL DEFAULT '',
    size INTEGER NOT NULL DEFAULT 0,  -- characters of main text in the capture; 0 for address and title alone
    private INTEGER NOT NULL DEFAULT 0,  -- stands for a site's signed-in pages of one genre
    added INTEGER NOT NULL DEFAULT 0,  -- came from a file, so no browser's history can remove it
    category_id INTEGER REFERENCES categories,  -- NULL for no subject
    subject_confidence REAL NOT NULL DEFAULT 0,
    subject_by TEXT NOT NULL DEFAULT 'model' CHECK (subject_by IN ('model', 'user')),
    genre TEXT NOT NULL,
    genre_confidence REAL NOT NULL DEFAULT 0,
    genre_by TEXT NOT NULL DEFAULT 'model' CHECK (genre_by IN ('model', 'user')),
    phrases TEXT NOT NULL DEFAULT '[]',  -- JSON: key phrases
    filter_tags TEXT NOT NULL DEFAULT '[]',  -- JSON: tags added by filters
    user_tags TEXT,  -- JSON: the whole list once the user has edited it
    bookmarked INTEGER NOT NULL DEFAULT 0,
    visits INTEGER NOT NULL DEFAULT 0,
    captured REAL NOT NULL,  -- when the page first had its present text
    first_seen REAL NOT NULL,
    last_seen REAL NOT NULL
);
CREATE INDEX pages_by_category ON pages (category_id, subject_by);
CREATE INDEX pages_by_site ON pages (site);

-- The start of the main text, as zlib-compressed UTF-8.
CREATE TABLE texts (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    text BLOB NOT NULL
);

-- What the model made of each page: a cache, rebuilt from the text when the model changes.
CREATE TABLE readings (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL  -- int8, to be scaled to unit length
);
CREATE INDEX readings_by_model ON readings (model);

CREATE TABLE visits (
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    at REAL NOT NULL,
    client TEXT NOT NULL,
    receipt TEXT NOT NULL,  -- the browser's own name for this visit, or ''
    PRIMARY KEY (page_id, at, client, receipt)
) WITHOUT ROWID;
CREATE UNIQUE INDEX visits_by_receipt ON visits (client, receipt) WHERE receipt != '';

CREATE TABLE filters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    rule TEXT NOT NULL  -- JSON: name, query, action, tag, schedule, enabled
);

-- What was lately forgotten, so that a visit still waiting in a browser's queue cannot bring it back.
CREATE TABLE forgotten (
    mark INTEGER,  -- a short checksum of the page or site; NULL for any page
    since REAL NOT NULL,
    until REAL NOT NULL,
    expires REAL NOT NULL
);
CREATE INDEX forgotten_by_mark ON forgotten (mark);

-- Word indexes that hold no copy of the text. `heads` has title, address and notes, unstemmed, for typing ahead.
CREATE VIRTUAL TABLE heads USING fts5 (
    words, content = '', columnsize = 0, prefix = '1 2',
    tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
CREATE VIRTUAL TABLE bodies USING fts5 (
    words, content = '', columnsize = 0,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
-- Pages not in the word indexes yet. They are entered in batches, which is far cheaper, and before any search.
CREATE TABLE unindexed (page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE);

-- The last change to each page, whoever made it, so that a process can catch up by reading only what is new.
CREATE TABLE changes (revision INTEGER PRIMARY KEY AUTOINCREMENT, page_id INTEGER NOT NULL UNIQUE);
CREATE TRIGGER page_inserted AFTER INSERT ON pages BEGIN
    INSERT INTO changes (page_id) VALUES (new.id);
END;
CREATE TRIGGER page_updated AFTER UPDATE ON pages BEGIN
    DELETE FROM changes WHERE page_id = new.id;
    INSERT INTO changes (page_id) VALUES (new.id);
END;
CREATE TRIGGER page_deleted AFTER DELETE ON pages BEGIN
    DELETE FROM changes WHERE page_id = old.id;
    INSERT INTO changes (page_id) VALUES (old.id);
END;
