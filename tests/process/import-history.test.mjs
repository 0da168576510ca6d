import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  CHROMIUM_TABLES,
  chromiumRows,
  FIREFOX_TABLES,
  firefoxRows,
  insert,
  problemsOf,
  records,
  START,
  sqlite,
  trails,
} from "../support/histories.mjs";
import { Host } from "../support/host.mjs";
import { Profile, until } from "../support/profile.mjs";

const RESULTS = "https://www.google.co.uk/search?q=caf%C3%A9+link+order";
const wrapped = (url) => `https://www.google.com/url?q=${encodeURIComponent(url)}`;

const VISITS = [
  { id: 1, at: 0, url: RESULTS, how: "typed" },
  { id: 2, at: 5, url: "https://bad.example/", stay: 2 },
  { id: 3, at: 8, url: RESULTS, how: "back" },
  { id: 4, at: 12, url: wrapped("http://good.example/old"), opener: 3 },
  { id: 5, at: 13, url: "http://good.example/old", how: "script", from: 4 },
  { id: 6, at: 13, url: "https://good.example/new", title: "Good", how: "redirect", from: 5, stay: 200 },
  { id: 7, at: 14, url: "https://advert.example/", how: "frame", from: 6 },
  { id: 8, at: 300, url: "chrome://settings/", how: "typed" },
];
const TRAILS = [["café link order", ["https://bad.example/", -1], ["https://good.example/new", 1]]];

const filler = Array.from({ length: 500 }, (_, at) => ({ id: 100 + at, at, url: `https://x.example/${at}` }));

const chromium = (profile, visits, name = "History", start = START) =>
  sqlite(join(profile.scratch, name), CHROMIUM_TABLES + chromiumRows(visits, start));

for (const [browser, script] of Object.entries({
  Chromium: CHROMIUM_TABLES + chromiumRows(VISITS),
  Firefox: FIREFOX_TABLES + firefoxRows(VISITS),
})) {
  test(`${browser}: clicks, returns, wrappers and redirects make one search with marks`, async (t) => {
    const profile = new Profile(t);
    const path = sqlite(join(profile.scratch, "any name"), script);
    const report = await profile.json("import", path);
    assert.deepEqual([report.visits, report.searches, report.skipped], [6, 1, 2]);
    assert.match(problemsOf(report), /^visit 7: .*frame.*\nvisit 8: "chrome:\/\/settings\/" is not an http/);
    assert.deepEqual(await trails(profile), TRAILS);
    assert.equal((await profile.json("status")).pages, 2);

    const again = await profile.run(["import", "--json", "-"], { input: gzipSync(readFileSync(path)) });
    assert.deepEqual([JSON.parse(again.stdout).visits, JSON.parse(again.stdout).repeated], [0, 6]);
  });
}

test("a history that has grown adds only what is new", async (t) => {
  const profile = new Profile(t);
  const early = [VISITS[0], { ...VISITS[1], stay: 0 }];
  await profile.json("import", chromium(profile, early, "early"));
  const { visits, searches, repeated } = await profile.json("import", chromium(profile, VISITS));
  assert.deepEqual([visits, searches, repeated], [4, 0, 2]);
  assert.deepEqual(await trails(profile), TRAILS);
});

test("redirects that come back within a millisecond end on their page", async (t) => {
  const profile = new Profile(t);
  const urls = ["https://a.example/", "https://sign-in.example/", "https://a.example/"];
  const chain = urls.map((url, from) => ({
    id: from + 1,
    at: 0,
    url,
    from,
    how: from ? "redirect" : "typed",
  }));
  assert.equal((await profile.json("import", chromium(profile, chain))).visits, 3);
  assert.equal((await profile.json("status")).pages, 1);
});

test("other engines' result pages, and the browser's own search terms, are searches", async (t) => {
  const profile = new Profile(t);
  const visits = [
    { url: "https://de.search.yahoo.com/search;_ylt=x?p=one" },
    { url: "https://yandex.ru/search/?text=%D0%B4%D0%B2%D0%B0" },
    { url: "https://duckduckgo.com/?t=x&q=c%2B%2B" },
    { url: "https://wiki.example/find/four", term: "four" },
    { url: "https://www.google.evil.example/search?q=no" },
    { url: "https://www.google.com/search?q=" },
  ].map((visit, index) => ({ id: index + 1, at: index, how: "typed", ...visit }));
  await profile.json("import", chromium(profile, visits));
  assert.deepEqual((await trails(profile)).flat(), ["one", "два", "c++", "four"]);
});

test("a blocked site or a credential cannot come in through a wrapper or a redirect", async (t) => {
  const profile = new Profile(t);
  const visits = [
    { id: 1, at: 0, url: wrapped("https://mail.google.com/canary") },
    { id: 2, at: 20, url: "https://short.example/", title: "canary's inbox" },
    { id: 3, at: 20, url: "https://mail.google.com/", title: "canary's inbox", how: "redirect", from: 2 },
    { id: 4, at: 40, url: `https://www.bing.com/ck/a?u=a1${btoa("https://a.example/?token=canary12")}` },
  ];
  assert.equal((await profile.json("import", chromium(profile, visits))).blocked, 2);
  const urls = (await records(profile, "visit")).map(({ url }) => url);
  assert.deepEqual(urls, ["https://short.example/", "https://a.example/"]);
  assert.ok(!profile.holds("canary"));
});

test("what the extension recorded is not doubled, and gains no imported mark", async (t) => {
  const profile = new Profile(t);
  await profile.json("pool", "create", "team", "--listen", "127.0.0.1:0");
  const start = Date.now();
  const jump = { id: 9, at: 400, url: "https://good.example/new#part" };
  const events = [
    { visit: "r", at: 0, type: "visit", url: RESULTS, how: "typed" },
    { visit: "r", at: 0, type: "search", engine: "google", query: "café link order", results: [] },
    { visit: "r", at: 8, type: "return" },
    { visit: "g", at: 13, type: "visit", url: "https://good.example/new", from: "r", how: "new_tab" },
  ].map(({ at, ...event }, index) => ({ id: `${index}`, time: start + at * 1000 + 300, ...event }));
  await new Host(t, profile).call("events.record", { browser: "b", events });
  const { visits, searches, repeated } = await profile.json(
    "import",
    chromium(profile, [...VISITS, jump], "History", start),
  );
  assert.deepEqual([visits, searches, repeated], [1, 0, 6]);
  assert.deepEqual((await profile.json("outbox", "list")).marks, []);

  await profile.json("import", chromium(profile, [filler[0]], "another browser's"));
  await new Host(t, profile).call("history.cleared", { browser: "b", time: start + 3_600_000 });
  assert.deepEqual(
    (await records(profile, "visit")).map(({ url }) => url),
    [filler[0].url],
  );
});

for (const [mode, suffix] of [
  ["WAL", "-wal"],
  ["DELETE", "-journal"],
]) {
  test(`a locked history is read with its ${suffix}, and is left as it was`, async (t) => {
    const profile = new Profile(t);
    const path = sqlite(join(profile.scratch, "browser/History"), CHROMIUM_TABLES);
    const browser = spawn("sqlite3", [path]);
    t.after(() => browser.kill());
    // With so small a cache, the open transaction spills into the files.
    browser.stdin.write(`.output /dev/null\nPRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = ${mode};
      PRAGMA cache_size = 1; ${chromiumRows(VISITS)} BEGIN; ${chromiumRows(filler)}\n.output\nSELECT 1;\n`);
    await once(browser.stdout, "data");
    const files = () =>
      readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name))]);
    const before = files();
    assert.deepEqual(
      before.map(([name]) => name),
      ["History", `History${suffix}`],
    );
    assert.equal((await profile.json("import", path)).visits, 6);
    assert.deepEqual(files(), before);
    assert.ok(!profile.holds("advert.example"));
  });
}

test("what was forgotten does not come back, nor into a profile restored since", async (t) => {
  const [profile, restored] = [new Profile(t), new Profile(t)];
  const path = chromium(profile, VISITS);
  await profile.json("import", path);
  await profile.json("forget", "--query", "café link order");
  await profile.json("forget", "--site", "bad.example");
  await restored.json("import", restored.file("export", JSON.stringify(await profile.json("export"))));
  for (const target of [profile, restored]) {
    const { visits, searches } = await target.json("import", path);
    assert.deepEqual([visits, searches], [0, 0]);
    assert.ok(!target.holds("link+order") && !target.holds("bad.example"));
  }
});

test("the pages that a killed import had put off can be found after the next start", async (t) => {
  const profile = new Profile(t);
  await profile.json(
    "import",
    chromium(profile, [{ id: 1, at: 0, url: "https://a.example/", title: "Okapi" }]),
  );
  await profile.kill();
  sqlite(join(profile.home, "waymark.db"), "INSERT INTO backlog SELECT page FROM pages; DELETE FROM pages");
  await until("it is listed", async () => (await profile.json("status")).pages === 1);
  await until("it is found", async () => (await profile.json("search", "okapi")).results.length === 1);
});

test("Safari: the page that follows a result page counts as its click", async (t) => {
  const profile = new Profile(t);
  const rows = [
    [RESULTS, 1, null, null],
    ["http://good.example/old", 1, null, 3],
    ["https://good.example/new", 1, 2, null],
    ["https://later.example/", 1, null, null],
    ["https://down.example/", 0, null, null],
  ].map(
    ([url, ...rest], index) =>
      insert("history_items", index + 1, url) +
      insert("history_visits", index + 1, index + 1, START / 1000 - 978307200 + index, "", ...rest),
  );
  const tables = `CREATE TABLE history_items (id, url); CREATE TABLE history_visits
    (id, history_item, visit_time, title, load_successful, redirect_source, redirect_destination);`;
  const report = await profile.json(
    "import",
    sqlite(join(profile.scratch, "History.db"), tables + rows.join("")),
  );
  assert.deepEqual([report.visits, problemsOf(report)], [4, "visit 5: the page did not load"]);
  assert.deepEqual(await trails(profile), [["café link order", ["https://good.example/new", 1]]]);
  assert.equal((await records(profile, "visit"))[0].start, new Date(START).toISOString());
});

test("Takeout: Chrome's history is the same as its database, and My Activity gives clicks", async (t) => {
  const profile = new Profile(t);
  await profile.json("import", chromium(profile, [VISITS[1]]));
  const entries = [{ url: "https://new.example/", at: 9 }, VISITS[1]].map(({ url, at }) => ({
    page_transition: "LINK",
    url,
    time_usec: (START + at * 1000) * 1000,
  }));
  const history = JSON.stringify({ "Browser History": [...entries, { url: "https://when.example/" }] });
  const report = await profile.json("import", profile.file("BrowserHistory.json", history));
  assert.deepEqual(
    [report.visits, report.repeated, problemsOf(report)],
    [1, 1, "item 3: time_usec is missing"],
  );

  const activity = [
    {
      title: "Visited\u00a0Second",
      titleUrl: wrapped("https://two.example/"),
      time: "2026-02-01T10:05:00.120Z",
    },
    { title: "Visited First", titleUrl: wrapped("https://one.example/"), time: "2026-02-01T10:00:09Z" },
    { title: "Searched for café link order", titleUrl: RESULTS, time: "2026-02-01T10:00:00Z" },
  ];
  await profile.json("import", profile.file("MyActivity.json", JSON.stringify(activity, null, 2)));
  assert.deepEqual(await trails(profile), [
    ["café link order", ["https://one.example/", 1], ["https://two.example/", 1]],
  ]);
  assert.equal((await records(profile, "visit")).at(-1).title, "Second");
});

test("a database that is damaged, or no history, gets an error that names it", async (t) => {
  const profile = new Profile(t);
  const other = sqlite(join(profile.scratch, "other"), "CREATE TABLE t (x)");
  await assert.rejects(profile.json("import", other), /other is a database, but not a browser's history/);
  const cut = profile.file("cut", readFileSync(chromium(profile, filler)).subarray(0, 9000));
  await assert.rejects(profile.json("import", cut), /cut: .*malformed/);
});

test("without a file, it lists the browsers' profiles and asks", async (t) => {
  const profile = new Profile(t);
  Object.assign(profile.env, { HOME: profile.scratch, XDG_CONFIG_HOME: join(profile.scratch, "xdg") });
  await assert.rejects(profile.json("import", "--yes"), /found no browser's profile/);
  const places = [
    ["Chrome", "xdg/google-chrome/Profile 2/History"],
    ["Chromium", "snap/chromium/common/chromium/Default/History"],
    ["Brave", ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser/Default/History"],
    ["Edge", "Library/Application Support/Microsoft Edge/Default/History"],
    ["Opera", ".config/opera/History"],
    ["Firefox", ".mozilla/firefox/a.default/places.sqlite"],
    ["Firefox", "elsewhere/places.sqlite"],
  ];
  for (const [at, [, path]] of places.entries()) chromium(profile, [filler[at]], path);
  profile.file(".mozilla/firefox/profiles.ini", `Path=a.default\nPath=${profile.scratch}/elsewhere\n`);
  symlinkSync("opera", join(profile.scratch, ".config/vivaldi"));
  places[4] = ["Vivaldi", ".config/vivaldi/History"];

  const { profiles } = await new Host(t, profile).call("import.find");
  assert.deepEqual(
    profiles.map(({ browser, files }) => [browser, ...files]),
    places.map(([browser, path]) => [browser, join(profile.scratch, path)]),
  );
  await assert.rejects(profile.json("import"), /Chrome .*Profile 2\n[\s\S]*add --yes/);
  assert.equal((await profile.json("import", "--yes")).visits, places.length);
});
