import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { FIREFOX_TABLES, insert, problemsOf, records, START, sqlite } from "../support/histories.mjs";
import { Profile } from "../support/profile.mjs";

const DEEP = {
  url: "https://a.example/?x=1&y=2",
  title: "Größe & more",
  time: new Date(START).toISOString(),
};

async function bookmarksOf(t, write) {
  const profile = new Profile(t);
  const path = write(profile);
  const report = await profile.json("import", path);
  assert.equal((await profile.json("import", path)).bookmarks, 0);
  const stored = (await records(profile, "bookmark")).sort((a, b) => a.url.localeCompare(b.url));
  assert.equal(report.bookmarks, stored.length);
  return [problemsOf(report), ...stored.map(({ record: _, ...bookmark }) => bookmark)];
}

const HTML = `<!DOCTYPE NETSCAPE-Bookmark-file-1>
<H1>Bookmarks</H1>
<DL><p>
  <DT><H3>Work</H3>
  <DD>About the folder
  <DL><p>
    <DT><H3>Databases</H3>
    <DL><p>
      <DT><A HREF="https://a.example/?x=1&amp;y=2" ADD_DATE="${START / 1000}" TAGS="sql,wal">Größe &amp; more</A>
      <DD>Two
      lines
    </DL><p>
    <DT><A HREF="javascript:alert(1)">Bookmarklet</A>
  </DL><p>
  <DT><A HREF="https://b.example/">Top</A>
  <DT><A HREF="https://mail.google.com/">Blocked</A>
</DL><p>`;

test("bookmark HTML keeps folders, tags, notes and dates, in UTF-8 or UTF-16", async (t) => {
  for (const content of [HTML, Buffer.from(`\ufeff${HTML.replaceAll("\n", "\r\n")}`, "utf16le")]) {
    assert.deepEqual(await bookmarksOf(t, (profile) => profile.file("b.html", content)), [
      'line 13: "javascript:alert(1)" is not an http or https URL',
      { ...DEEP, folder: "Work / Databases", tags: "sql,wal", note: "Two lines" },
      { url: "https://b.example/", title: "Top" },
    ]);
  }
  const profile = new Profile(t);
  const legacy = profile.file("b.html", Buffer.from(HTML, "latin1"));
  await assert.rejects(profile.json("import", legacy), /line 9 of .* not in UTF-8/);
});

test("Chromium's Bookmarks file", async (t) => {
  const children = [
    { type: "url", url: "chrome://flags/" },
    {
      name: "Work",
      children: [{ name: DEEP.title, url: DEEP.url, date_added: `${START + 11644473600000}000` }],
    },
  ];
  const content = JSON.stringify({
    roots: { bookmark_bar: { name: "Bar", children }, other: { children: [] } },
  });
  assert.deepEqual(await bookmarksOf(t, (profile) => profile.file("Bookmarks", content)), [
    'bookmark 1: "chrome://flags/" is not an http or https URL',
    { ...DEEP, folder: "Bar / Work" },
  ]);
});

test("Firefox's bookmarks, whose tags are not bookmarks themselves", async (t) => {
  const rows = [
    [1, 2, null, 0, "", 0, "root________"],
    [2, 2, null, 1, "menu", 0, "menu________"],
    [3, 2, null, 1, "tags", 0, "tags________"],
    [4, 2, null, 3, "sql", 0, "a"],
    [5, 1, 1, 4, null, 0, "b"],
    [6, 2, null, 2, "Work", 0, "c"],
    [7, 1, 1, 6, DEEP.title, START * 1000, "d"],
  ].map((row) => insert("moz_bookmarks", ...row));
  const script = FIREFOX_TABLES + insert("moz_places", 1, DEEP.url, "") + rows.join("");
  assert.deepEqual(
    await bookmarksOf(t, (profile) => sqlite(join(profile.scratch, "places.sqlite"), script)),
    ["", { ...DEEP, folder: "menu / Work", tags: "sql" }],
  );
});
