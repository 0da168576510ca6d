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
  UNIQUE (name, imported)
) STRICT;

CREATE TABLE visits (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL UNIQUE,
  source INTEGER NOT NULL REFERENCES sources,
  time INTEGER NOT NULL,
  url TEXT NOT NULL, -- Empty for the result page of an imported search.
  via TEXT NOT NULL,
  title TEXT NOT NULL,
  parent INTEGER REFERENCES visits ON DELETE SET NULL,
  how TEXT NOT NULL,
  tab INTEGER,
  window INTEGER,
  tabs INTEGER,
  windows INTEGER
) STRICT;
CREATE INDEX visits_by_parent ON visits (parent) WHERE parent IS NOT NULL;

CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  uid TEXT NOT NULL UNIQUE,
  visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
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
  opens_session INTEGER NOT NULL -- Derived.
) STRICT;
CREATE INDEX searches_by_time ON searches (time);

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
  UNIQUE (search, page)
) STRICT;

CREATE TABLE pools (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key BLOB NOT NULL UNIQUE,
  member_seed BLOB NOT NULL,
  device_seed BLOB NOT NULL,
  joined INTEGER, -- Null until founding or joining has succeeded; so is `name`.
  name TEXT UNIQUE,
  my_name TEXT NOT NULL DEFAULT '',
  listen TEXT NOT NULL DEFAULT '',
  address TEXT NOT NULL DEFAULT '',
  experience INTEGER NOT NULL DEFAULT 0, -- Derived, with `competence`.
  competence INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Each record follows, by id, the records that make it valid.
CREATE TABLE records (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  key BLOB NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (pool, key)
) STRICT;

-- Derived: a small number for each member who has made a mark.
CREATE TABLE authors (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  member BLOB NOT NULL,
  marks INTEGER NOT NULL,
  UNIQUE (pool, member)
) STRICT;

-- Derived: what ranking needs of each other member's mark, narrow enough to read whole at start-up.
CREATE TABLE pool_marks (
  id INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
  author INTEGER NOT NULL,
  page INTEGER NOT NULL,
  terms BLOB NOT NULL,
  weight INTEGER NOT NULL,
  day INTEGER NOT NULL,
  expires INTEGER NOT NULL,
  query TEXT NOT NULL
) STRICT;

-- Marks proposed to a pool. A decided one stays, so that it is not proposed again.
CREATE TABLE outbox (
  id TEXT NOT NULL UNIQUE,
  pool INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
  state TEXT NOT NULL CHECK (state IN ('waiting', 'shared', 'discarded')),
  search INTEGER NOT NULL,
  time INTEGER NOT NULL,
  page INTEGER NOT NULL,
  query TEXT NOT NULL,
  url TEXT NOT NULL,
  site TEXT NOT NULL,
  title TEXT NOT NULL,
  weight INTEGER NOT NULL,
  record BLOB -- The key of the record that left.
) STRICT;
CREATE UNIQUE INDEX outbox_once ON outbox (pool, page, query, weight > 0);
CREATE INDEX outbox_by_search ON outbox (search);
CREATE INDEX outbox_by_state ON outbox (pool, state, time);
