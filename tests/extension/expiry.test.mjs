// Browsers cannot be made to expire their history on demand, so the rules are tested by themselves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./source.mjs";

const { expiryHorizon, whollyGone } = await importSource("background/expiry.ts");

const DAY = 86_400_000;
const NOW = 2000 * DAY;
const SHORT = "https://a.example/";
const LONG = SHORT + "x".repeat(300);

/** How many days back a removal is followed, given the ages of the entries that are left. */
function daysFollowed(url, ages, { firefox = false, cut = false } = {}) {
  const entries = ages.map((days) => ({ lastVisitTime: NOW - days * DAY }));
  return Math.round((NOW - expiryHorizon({ entries, cut }, firefox, NOW)(url)) / DAY);
}

test("in Chromium, a removal is followed for what is younger than its age limit", () => {
  assert.deepEqual([daysFollowed(SHORT, []), daysFollowed(SHORT, [1, 200])], [89, 89]);
});

test("in Firefox, it is followed as far back as the oldest entry that is left, and a week at least", () => {
  const firefox = { firefox: true };
  assert.equal(daysFollowed(SHORT, [1, 700], firefox), 700);
  assert.equal(daysFollowed(LONG, [1, 700], firefox), 89);
  assert.equal(daysFollowed(SHORT, [1], firefox), 7);
  assert.equal(daysFollowed(SHORT, [], firefox), 7);
});

test("it is not followed beyond the part of the history that was listed", () => {
  assert.equal(daysFollowed(SHORT, [1, 30], { cut: true }), 30);
});

test("a page is not forgotten while the history has it under another address", () => {
  const entries = [
    { url: "https://www.a.example/docs/?b=2&a=1", title: "Docs" },
    { url: "https://a.example/notes.txt" },
    { url: "http://a.example/redirected" },
    { url: "https://www.youtube.com/watch?v=1", title: "Video" },
  ];
  const kept = [
    "http://a.example/docs?a=1&b=2&utm_source=x#part",
    "https://a.example/notes.txt#end",
    "https://www.youtube.com/watch?v=1&t=9",
  ];
  const gone = ["https://a.example/docs?a=2", "https://a.example/redirected", "https://b.example/docs"];
  assert.deepEqual(whollyGone([...kept, ...gone], { entries }), gone);
});

test("nor while the history has it with a query, which a form may have put there", () => {
  const entries = [{ url: `${SHORT}find?name=x`, title: "Found" }];
  assert.deepEqual(whollyGone([`${SHORT}find`, `${SHORT}find?name=y`], { entries }), [`${SHORT}find?name=y`]);
});
