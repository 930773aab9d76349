-- The personal tree, what it learns from, and the record that edits are undone by.

CREATE TABLE categories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent INTEGER REFERENCES categories DEFERRABLE INITIALLY DEFERRED,
    name TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('default', 'grown', 'user')),
    hidden INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE INDEX categories_by_parent ON categories (parent);

-- Where each of the model's subjects lands, whatever the user has done to its category.
CREATE TABLE subject_homes (
    subject TEXT PRIMARY KEY,  -- JSON: the model's path
    category_id INTEGER REFERENCES categories  -- NULL for no subject
) WITHOUT ROWID;

CREATE TABLE own_genres (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE INDEX pages_by_given_genre ON pages (genre) WHERE genre_by = 'user';

-- What is needed to label a page again, and to learn from it, without reading it again.
CREATE TABLE sketches (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    founder_of INTEGER,  -- the category that growth made this page an example of
    declined TEXT,  -- the name of a grown category of this page that the user deleted or merged
    guess TEXT NOT NULL,  -- JSON: the model's own subject, confidence, genre and confidence
    subject BLOB NOT NULL,
    genre BLOB NOT NULL
);
CREATE INDEX sketches_by_founded ON sketches (founder_of) WHERE founder_of IS NOT NULL;
CREATE INDEX sketches_by_declined ON sketches (declined) WHERE declined IS NOT NULL;

CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    description TEXT NOT NULL,
    pages INTEGER NOT NULL,
    last_page INTEGER NOT NULL,  -- pages with a higher id came after the edit
    before TEXT NOT NULL  -- JSON: the categories, homes and own genres that it changed, as they were
);
CREATE TABLE edit_pages (
    edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    field TEXT NOT NULL,
    before TEXT NOT NULL,  -- JSON: the field's columns
    after TEXT NOT NULL,
    PRIMARY KEY (edit_id, page_id, field)
) WITHOUT ROWID;
CREATE INDEX edit_pages_by_page ON edit_pages (page_id);

-- The last change to each category, and to the examples of each subject and genre, so that a process can catch up.
CREATE TABLE tree_changes (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('category', 'subject', 'genre')),
    key NOT NULL,  -- a category's id (0 for no subject), or a genre
    UNIQUE (kind, key)
);
CREATE INDEX tree_changes_by_kind ON tree_changes (kind, revision);

-- The examples of a category, summed up, so that a process need not do that at its start. Any change drops the row.
CREATE TABLE shelves (
    category_id INTEGER PRIMARY KEY,  -- 0 for no subject
    shelf BLOB NOT NULL
);

-- Inserting into this view is the one subroutine of the triggers below.
CREATE VIEW changed (kind, key) AS SELECT kind, key FROM tree_changes;
CREATE TRIGGER note_change INSTEAD OF INSERT ON changed WHEN new.key IS NOT NULL BEGIN
    DELETE FROM tree_changes WHERE kind = new.kind AND key = new.key;
    INSERT INTO tree_changes (kind, key) VALUES (new.kind, new.key);
    DELETE FROM shelves WHERE new.kind = 'subject' AND category_id = new.key;
END;

CREATE TRIGGER category_inserted AFTER INSERT ON categories BEGIN
    INSERT INTO changed VALUES ('category', new.id), ('subject', new.id);
END;
CREATE TRIGGER category_updated AFTER UPDATE ON categories BEGIN
    INSERT INTO changed VALUES ('category', new.id), ('subject', new.id);
END;
CREATE TRIGGER category_deleted AFTER DELETE ON categories BEGIN
    INSERT INTO changed VALUES ('category', old.id), ('subject', old.id);
END;

-- What each page is an example of, if anything.
CREATE VIEW lessons AS
SELECT
    id AS page_id,
    CASE WHEN subject_by = 'user' OR founder_of = category_id THEN ifnull(category_id, 0) END AS subject,
    CASE WHEN genre_by = 'user' THEN pages.genre END AS genre
FROM pages JOIN sketches ON page_id = id;

CREATE TRIGGER subject_changed AFTER UPDATE OF category_id, subject_by ON pages
WHEN (old.category_id IS NOT new.category_id OR old.subject_by != new.subject_by) AND (
    'user' IN (old.subject_by, new.subject_by)
    OR (SELECT founder_of FROM sketches WHERE page_id = new.id) IN (old.category_id, new.category_id)
) BEGIN
    INSERT INTO changed VALUES ('subject', ifnull(old.category_id, 0)), ('subject', ifnull(new.category_id, 0));
END;
CREATE TRIGGER genre_changed AFTER UPDATE OF genre, genre_by ON pages
WHEN (old.genre != new.genre OR old.genre_by != new.genre_by) AND 'user' IN (old.genre_by, new.genre_by) BEGIN
    INSERT INTO changed VALUES ('genre', old.genre), ('genre', new.genre);
END;
CREATE TRIGGER founder_changed AFTER UPDATE OF founder_of ON sketches BEGIN
    INSERT INTO changed VALUES ('subject', old.founder_of), ('subject', new.founder_of);
END;
CREATE TRIGGER example_added AFTER INSERT ON sketches BEGIN
    INSERT INTO changed SELECT 'subject', subject FROM lessons WHERE page_id = new.page_id;
    INSERT INTO changed SELECT 'genre', genre FROM lessons WHERE page_id = new.page_id;
END;
CREATE TRIGGER example_replaced AFTER UPDATE OF subject, genre ON sketches BEGIN
    INSERT INTO changed SELECT 'subject', subject FROM lessons WHERE page_id = new.page_id;
    INSERT INTO changed SELECT 'genre', genre FROM lessons WHERE page_id = new.page_id;
END;
CREATE TRIGGER example_deleted BEFORE DELETE ON pages BEGIN
    INSERT INTO changed SELECT 'subject', subject FROM lessons WHERE page_id = old.id;
    INSERT INTO changed SELECT 'genre', genre FROM lessons WHERE page_id = old.id;
END;
