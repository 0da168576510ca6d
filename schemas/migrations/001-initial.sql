-- Times are milliseconds and days are days since 1970, UTC. A page is the 64-bit key of a URL, and terms are
-- the 32-bit hashes of a query's stems. What is marked "derived" can be computed again from the rest.

CREATE TABLE pauses (
  start INTEGER NOT NULL,
  stop INTEGER
) STRICT;

CREATE TABLE site_rules (
  site TEXT PRIMARY KEY,
  blocked INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A browser, or an import.
CREATE TABLE sources (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  imported INTEGER NOT NULL,
  browser INTEGER REFERENCES sources, -- The browser whose history an import has turned out to be.
  cleared INTEGER, -- When a browser's history was cleared, unless the user chose to keep its visits.
  UNIQUE (name, imported)
) STRICT;

-- Here and in `events`, deferred keys and INSERT OR FAIL spare SQLite a copy of each page that an insert touches.
CREATE TABLE visits (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL UNIQUE,
  source INTEGER NOT NULL REFERENCES sources DEFERRABLE INITIALLY DEFERRED,
  time INTEGER NOT NULL,
  url TEXT NOT NULL, -- Empty for the result page of an imported search.
  page INTEGER, -- Derived from `url`.
  via TEXT NOT NULL,
  title TEXT NOT NULL,
  parent INTEGER REFERENCES visits ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED,
  how TEXT NOT NULL,
  tab INTEGER,
  window INTEGER,
  tabs INTEGER,
  windows INTEGER,
  hidden INTEGER NOT NULL DEFAULT 0 -- Its browser's history was cleared, and the user has not decided yet.
) STRICT;
CREATE INDEX visits_by_page ON visits (page, time);
CREATE INDEX visits_by_time ON visits (time);
CREATE INDEX visits_hidden ON visits (source) WHERE hidden;
CREATE INDEX visits_by_parent ON visits (parent) WHERE parent IS NOT NULL;

CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  uid TEXT NOT NULL UNIQUE,
  visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  time INTEGER NOT NULL,
  type TEXT NOT NULL,
  amount REAL NOT NULL -- Milliseconds of attention or idleness, or scroll depth.
) STRICT;
CREATE INDEX events_by_visit ON events (visit);

CREATE TABLE searches (
  id INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE, -- The visit to the result page.
  time INTEGER NOT NULL,
  engine TEXT NOT NULL,
  query TEXT NOT NULL,
  opens_session INTEGER NOT NULL, -- Derived.
  concealed INTEGER NOT NULL DEFAULT 0 -- Derived: its visit is hidden.
) STRICT;
CREATE INDEX searches_by_time ON searches (time) WHERE NOT concealed;
CREATE VIEW shown_searches AS SELECT * FROM searches WHERE NOT concealed;
CREATE TRIGGER visit_hidden AFTER UPDATE OF hidden ON visits
  BEGIN UPDATE searches SET concealed = new.hidden WHERE id = new.id; END;

CREATE TABLE results (
  search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  place INTEGER NOT NULL, -- As shown, from 1.
  rank INTEGER NOT NULL, -- The engine's; 0 for an added page.
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  snippet TEXT NOT NULL,
  PRIMARY KEY (search, place)
) STRICT;

-- Derived: one's own marks. A changed mark is a new row, so a reader can follow by id.
CREATE TABLE own_marks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  page INTEGER NOT NULL,
  terms BLOB NOT NULL,
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  weight INTEGER NOT NULL, -- In hundredths.
  signpost INTEGER NOT NULL, -- It served only by linking to the page that did.
  found_by INTEGER, -- The later search that led to the page, if this one failed.
  UNIQUE (search, page)
) STRICT;
CREATE INDEX own_marks_by_page ON own_marks (page);

-- A hash of the weights that those were derived with. Without a row, or with 0, they are the defaults.
CREATE TABLE derivation (weights INTEGER NOT NULL) STRICT;

-- The latest text of each page.
CREATE TABLE texts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  page INTEGER NOT NULL UNIQUE,
  origin TEXT NOT NULL CHECK (origin IN ('browser', 'import', 'fetch')),
  visit INTEGER REFERENCES visits ON DELETE CASCADE, -- The one that showed it, if it came from a browser.
  time INTEGER, -- An import may not say.
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  body BLOB NOT NULL -- One Zstandard frame of UTF-8.
) STRICT;
CREATE INDEX texts_by_visit ON texts (visit) WHERE visit IS NOT NULL;
CREATE INDEX texts_by_time ON texts (time) WHERE time IS NOT NULL;

CREATE TABLE bookmarks (
  page INTEGER PRIMARY KEY,
  time INTEGER,
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  folder TEXT NOT NULL,
  tags TEXT NOT NULL,
  note TEXT NOT NULL
) STRICT;

-- Derived: what the index holds of each page. A changed page is a new row, so the index follows by id.
CREATE TABLE pages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  page INTEGER NOT NULL UNIQUE,
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  keywords TEXT NOT NULL, -- The queries that it served, and its bookmark's tags and note, one a line.
  text INTEGER NOT NULL, -- In `texts`, or 0.
  first INTEGER NOT NULL, -- When it was first and last seen; 0 if that is unknown.
  last INTEGER NOT NULL,
  merit INTEGER NOT NULL -- One's own evidence for it, in hundredths.
) STRICT;

-- The pages whose row is out of date. Each transaction leaves this empty.
CREATE TABLE stale_pages (page INTEGER PRIMARY KEY) STRICT;
CREATE TRIGGER visit_added AFTER INSERT ON visits WHEN new.page IS NOT NULL
  BEGIN INSERT INTO stale_pages VALUES (new.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER visit_changed AFTER UPDATE OF title, hidden ON visits WHEN new.page IS NOT NULL
  BEGIN INSERT INTO stale_pages VALUES (new.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER visit_removed AFTER DELETE ON visits WHEN old.page IS NOT NULL
  BEGIN INSERT INTO stale_pages VALUES (old.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER redirect_added AFTER INSERT ON visits WHEN new.how = 'redirect'
  BEGIN INSERT INTO stale_pages SELECT page FROM visits WHERE id = new.parent AND page IS NOT NULL ON CONFLICT DO NOTHING; END;
CREATE TRIGGER event_added AFTER INSERT ON events WHEN new.type IN ('search', 'attention', 'copy', 'print', 'save', 'bookmark')
  BEGIN INSERT INTO stale_pages SELECT page FROM visits WHERE id = new.visit AND page IS NOT NULL ON CONFLICT DO NOTHING; END;
CREATE TRIGGER text_added AFTER INSERT ON texts
  BEGIN INSERT INTO stale_pages VALUES (new.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER text_seen_again AFTER UPDATE ON texts
  BEGIN INSERT INTO stale_pages VALUES (new.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER text_removed AFTER DELETE ON texts
  BEGIN INSERT INTO stale_pages VALUES (old.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER bookmark_added AFTER INSERT ON bookmarks
  BEGIN INSERT INTO stale_pages VALUES (new.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER bookmark_changed AFTER UPDATE ON bookmarks
  BEGIN INSERT INTO stale_pages VALUES (new.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER bookmark_removed AFTER DELETE ON bookmarks
  BEGIN INSERT INTO stale_pages VALUES (old.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER mark_added AFTER INSERT ON own_marks
  BEGIN INSERT INTO stale_pages VALUES (new.page) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER mark_removed AFTER DELETE ON own_marks
  BEGIN INSERT INTO stale_pages VALUES (old.page) ON CONFLICT DO NOTHING; END;

-- The pages whose row an import has put off, so that one with many visits is summed up once.
CREATE TABLE backlog (page INTEGER PRIMARY KEY) STRICT;

-- The pages of which the index's files may still hold something that was forgotten.
CREATE TABLE purges (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  page INTEGER NOT NULL
) STRICT;

-- What an import or a late event may not bring back: activity of this subject from `since` until before `until`.
CREATE TABLE forgotten (
  kind TEXT NOT NULL CHECK (kind IN ('page', 'site', 'query', 'time')),
  subject INTEGER NOT NULL, -- A hash; 0 for a span of time.
  since INTEGER NOT NULL,
  until INTEGER NOT NULL,
  PRIMARY KEY (kind, subject, since, until)
) STRICT, WITHOUT ROWID;

CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value ANY NOT NULL
) STRICT, WITHOUT ROWID;

-- The pages that `waymark fetch` was asked for. Their URLs are in `pages`.
CREATE TABLE fetches (
  page INTEGER PRIMARY KEY,
  state TEXT NOT NULL CHECK (state IN ('waiting', 'fetched', 'failed', 'withheld')),
  time INTEGER, -- Of a failure, as is the next.
  reason TEXT
) STRICT;
CREATE INDEX fetches_by_state ON fetches (state, time);

-- Has a row while fetching is to go on.
CREATE TABLE fetching (running INTEGER PRIMARY KEY CHECK (running = 1)) STRICT;

CREATE TABLE pools (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key BLOB NOT NULL, -- A former member who joins again has two rows.
  member_seed BLOB NOT NULL,
  linked BLOB, -- On a linked device, the key of the member, whose seed it does not have.
  device_seed BLOB NOT NULL,
  joined INTEGER, -- Null until founding or joining has succeeded; so is `name`.
  name TEXT UNIQUE,
  my_name TEXT NOT NULL DEFAULT '',
  listen TEXT NOT NULL DEFAULT '',
  address TEXT NOT NULL DEFAULT '',
  agreed_day INTEGER NOT NULL DEFAULT 0, -- The latest day that this clock and another member's had both reached.
  delivered INTEGER NOT NULL DEFAULT 0, -- A former member's own records up to this id have reached a member.
  experience INTEGER NOT NULL DEFAULT 0, -- Derived, with `competence`.
  competence INTEGER NOT NULL DEFAULT 0,
  practice INTEGER -- The level that one has chosen to share.
) STRICT;

-- One's try at each practice question.
CREATE TABLE practice (
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  question TEXT NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER, -- Null while it is under way, as is the rest.
  success REAL,
  pages REAL,
  queries REAL,
  seconds REAL,
  links REAL,
  PRIMARY KEY (pool, question)
) STRICT, WITHOUT ROWID;

CREATE TABLE records (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  key BLOB NOT NULL,
  author INTEGER NOT NULL, -- Derived.
  withheld INTEGER NOT NULL, -- Derived: it is kept, but not passed on.
  bytes BLOB NOT NULL,
  UNIQUE (pool, key, withheld)
) STRICT;

-- Derived: what each retraction names. The record with this key is refused if it is this member's.
CREATE TABLE retractions (
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  key BLOB NOT NULL,
  member BLOB NOT NULL,
  PRIMARY KEY (pool, key, member)
) STRICT, WITHOUT ROWID;

-- Derived: the records that are one's own marks.
CREATE TABLE shared_marks (
  id INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
  here INTEGER NOT NULL, -- This device signed it.
  page INTEGER NOT NULL,
  seen INTEGER NOT NULL -- As in `pool_marks`.
) STRICT;

-- A small number for each member who has signed content, and what of it is stored.
CREATE TABLE authors (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  member BLOB NOT NULL,
  marks INTEGER NOT NULL DEFAULT 0, -- Derived, as are the bytes.
  content_bytes INTEGER NOT NULL DEFAULT 0,
  retraction_bytes INTEGER NOT NULL DEFAULT 0,
  UNIQUE (pool, member)
) STRICT;

CREATE TABLE muted_members (
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  member BLOB NOT NULL,
  PRIMARY KEY (pool, member)
) STRICT, WITHOUT ROWID;

CREATE TABLE muted_sites (site TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Derived: what ranking needs of each mark that another device signed, narrow enough to read whole at start-up.
CREATE TABLE pool_marks (
  id INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
  author INTEGER NOT NULL,
  page INTEGER NOT NULL,
  terms BLOB NOT NULL,
  weight INTEGER NOT NULL,
  day INTEGER NOT NULL,
  expires INTEGER NOT NULL,
  seen INTEGER NOT NULL, -- The day on which it arrived, which its author cannot choose.
  site TEXT NOT NULL,
  query TEXT NOT NULL
) STRICT;

-- Marks proposed to a pool. A decided one stays, so that it is not proposed again.
CREATE TABLE outbox (
  id TEXT NOT NULL UNIQUE,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  state TEXT NOT NULL CHECK (state IN ('waiting', 'shared', 'discarded')),
  search INTEGER NOT NULL, -- 0 for typed keywords.
  time INTEGER NOT NULL,
  page INTEGER NOT NULL,
  query TEXT NOT NULL,
  url TEXT NOT NULL,
  site TEXT NOT NULL,
  title TEXT NOT NULL,
  weight INTEGER NOT NULL,
  record BLOB, -- The key of the record that left.
  reason TEXT NOT NULL DEFAULT '', -- Why it failed a check for leaving by itself.
  checked INTEGER, -- When it passed them all,
  compared INTEGER NOT NULL DEFAULT 0, -- against this row of `texts` or none,
  public_query TEXT NOT NULL DEFAULT '', -- and in what form.
  public_title TEXT NOT NULL DEFAULT '',
  problem TEXT NOT NULL DEFAULT '' -- Why the last fetch failed, if another will follow.
) STRICT;
CREATE UNIQUE INDEX outbox_once ON outbox (pool, page, query, weight > 0);
CREATE INDEX outbox_by_search ON outbox (search);
CREATE INDEX outbox_by_state ON outbox (pool, state, time);
CREATE TRIGGER outbox_reworded AFTER UPDATE OF id ON outbox WHEN new.id != old.id
  BEGIN UPDATE outbox SET reason = '', checked = NULL, public_query = '', public_title = '', problem = '' WHERE id = new.id; END;

-- The hosts whose marks may leave by themselves, or, if internal, never may.
CREATE TABLE scopes (
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  host TEXT NOT NULL,
  internal INTEGER NOT NULL,
  since INTEGER NOT NULL, -- It covers the searches from this time on
  last_visit INTEGER NOT NULL, -- that were stored after this visit, so that a wrong clock does not widen it.
  PRIMARY KEY (pool, host)
) STRICT, WITHOUT ROWID;

-- The pages for which a mark was discarded or taken back. A row goes with its page's last visit.
CREATE TABLE held_back (
  page INTEGER NOT NULL,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  PRIMARY KEY (page, pool)
) STRICT, WITHOUT ROWID;

-- Every mark that has left under one's name.
CREATE TABLE ledger (
  id INTEGER PRIMARY KEY,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  record BLOB NOT NULL,
  way TEXT NOT NULL CHECK (way IN ('approved', 'automatic', 'typed', 'restored', 'elsewhere')),
  retracted INTEGER NOT NULL DEFAULT 0,
  sent INTEGER, -- Null unless this profile sent it; the text of the others is in `records` alone.
  search INTEGER, -- From here on as in `outbox`, but as it left. Null once forgotten.
  time INTEGER,
  page INTEGER,
  query TEXT,
  url TEXT,
  title TEXT,
  weight INTEGER,
  UNIQUE (pool, record)
) STRICT;
CREATE INDEX ledger_retracted ON ledger (page) WHERE retracted;
