// Browsers' history databases, made with the sqlite3 program.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";

export const START = Date.UTC(2026, 0, 5, 9);

/** Runs the script on a database, which it creates if need be, and gives the path. */
export function sqlite(path, script) {
  mkdirSync(dirname(path), { recursive: true });
  execFileSync("sqlite3", ["-bail", "-cmd", ".timeout 10000", path], { input: `BEGIN; ${script}; COMMIT;` });
  return path;
}

const literal = (value) =>
  typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : (value ?? "NULL");
export const insert = (table, ...values) => `INSERT INTO ${table} VALUES (${values.map(literal).join()});\n`;

export const CHROMIUM_TABLES = `
  CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title);
  CREATE TABLE visits (id INTEGER PRIMARY KEY, url, visit_time, from_visit, transition, visit_duration, opener_visit);
  CREATE TABLE keyword_search_terms (url_id, term);`;

const TRANSITIONS = {
  link: 0x30000000,
  typed: 0x30000001,
  frame: 0x30000004,
  reload: 0x30000008,
  back: 0x31000000,
  script: 0x60000000,
  redirect: 0xa0000000,
};

/** A visit is {id, at, url} and maybe {title, how, from, opener, stay, term}; times are seconds after `start`. */
export function chromiumRows(visits, start = START) {
  const rows = ({ id, at, url, title = "", how = "link", from = 0, opener = 0, stay = 0, term }) =>
    insert("urls", id, url, title) +
    insert(
      "visits",
      id,
      id,
      BigInt(start + at * 1000 + 11644473600000) * 1000n,
      from,
      TRANSITIONS[how],
      stay * 1e6,
      opener,
    ) +
    (term ? insert("keyword_search_terms", id, term) : "");
  return visits.map(rows).join("");
}

export const FIREFOX_TABLES = `
  CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title);
  CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, from_visit, place_id, visit_date, visit_type);
  CREATE TABLE moz_places_metadata (place_id, created_at, total_view_time);
  CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, type, fk, parent, title, dateAdded, guid);`;

const VISIT_TYPES = { link: 1, script: 1, typed: 2, redirect: 6, frame: 8, reload: 9, back: 9 };

export function firefoxRows(visits) {
  const rows = ({ id, at, url, title, how = "link", from, opener, stay }) =>
    insert("moz_places", id, url, title) +
    insert("moz_historyvisits", id, from ?? opener ?? 0, id, (START + at * 1000) * 1000, VISIT_TYPES[how]) +
    (stay ? insert("moz_places_metadata", id, START + at * 1000 + 200, stay * 1000) : "");
  return visits.map(rows).join("");
}

/** Each search of a profile, oldest first, as [query, ...[url, sign of its weight]]. */
export async function trails(profile) {
  const { sessions } = await profile.json("sessions");
  return sessions
    .reverse()
    .flatMap(({ searches }) => searches)
    .map(({ query, pages }) => [query, ...pages.map(({ url, weight }) => [url, Math.sign(weight)])]);
}

/** The records of one kind that a profile exports. */
export async function records(profile, kind) {
  return (await profile.json("export")).filter(({ record }) => record === kind);
}

export const problemsOf = (report) =>
  report.problems.map(({ place, reason }) => `${place}: ${reason}`).join("\n");
