// The orders of arrival that real browsers produce only now and then.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./source.mjs";

const { Trail, emptyTrail } = await importSource("background/trail.ts");

const A = "https://a.example/";
const B = "https://b.example/";
const BLOCKED = "https://blocked.example/secret";

function tab() {
  const events = [];
  const state = emptyTrail();
  const trail = new Trail(state, {
    records: (url) => !url.includes("blocked"),
    emit: (event) => events.push(event),
    shown: () => [],
  });
  const visits = () => events.filter(({ type }) => type === "visit");
  const commit = (url, transition = "link", ...qualifiers) =>
    trail.committed({ url, time: 1, transition, qualifiers });
  return {
    trail,
    state,
    events,
    visits,
    commit,
    go(url, ...how) {
      trail.requested(url);
      commit(url, ...how);
    },
    report: (url, signal) => trail.reported({ url, signals: [{ id: "id", time: 1, ...signal }] }),
    /** The numbers of the visits that have an event of this type. */
    having: (type) =>
      events
        .filter((event) => event.type === type)
        .map((event) => visits().findIndex(({ visit }) => visit === event.visit)),
  };
}

test("a report that outruns its navigation waits for it, even if the page was visited before", () => {
  const { trail, go, commit, report, having } = tab();
  go(A);
  go(B);
  trail.requested(A);
  report(A, { type: "copy" });
  assert.deepEqual(having("copy"), []);
  commit(A);
  assert.deepEqual(having("copy"), [2]);
});

test("a page's last report counts for it after the tab has moved on", () => {
  const { go, report, having } = tab();
  go(A);
  go(B);
  report(A, { type: "attention", ms: 5 });
  assert.deepEqual(having("attention"), [0]);
});

test("a blocked page leaves no trace, and breaks the chain", () => {
  const { trail, state, events, visits, go, commit, report } = tab();
  go(A);
  report(A, { type: "depart", to: BLOCKED, byUser: true });
  trail.requested(BLOCKED);
  assert.doesNotMatch(JSON.stringify(state), /blocked/);
  commit(BLOCKED);
  report(BLOCKED, { type: "copy" });
  go(B);
  assert.doesNotMatch(JSON.stringify([state, events]), /blocked/);
  assert.deepEqual(
    visits().map(({ from }) => from),
    [undefined, undefined],
  );
});

test("a departure that never happened says nothing about the next navigation", () => {
  const { go, report, visits } = tab();
  go(A);
  report(A, { type: "depart", to: `${A}download`, byUser: false });
  go(B);
  assert.deepEqual([visits()[1].how, visits()[1].via], ["link", undefined]);
});

test("a form's fields are cut from where it leads, but not the parameters of its redirect", () => {
  const { trail, go, commit, visits } = tab();
  go(A);
  trail.requested(`${A}send?name=secret`);
  commit(`${A}item?id=7&name=secret`, "form_submit");
  assert.deepEqual([visits()[1].url, visits()[1].via], [`${A}item?id=7`, undefined]);
});

test("a page that a form may have led to is stored without its query", () => {
  const { trail, commit, report, events, visits } = tab();
  commit(`${A}restored?name=secret`, "reload");
  report(`${B}open?name=secret`, { type: "present" });
  trail.requested(`${B}find?name=secret`);
  commit("https://www.bing.com/search?q=word", "form_submit");
  assert.equal(visits().length, 3);
  assert.doesNotMatch(JSON.stringify(events), /secret/);
});

test("a click that led nowhere does not take an added page's credit", () => {
  const { trail, go, report, visits } = tab();
  go(A);
  report(A, { type: "depart", to: `${A}download`, byUser: true });
  trail.requested(`${A}download`);
  trail.departing(B, true, false);
  go(B);
  assert.deepEqual([visits()[1].url, visits()[1].via], [B, undefined]);
});

test("state that a page keeps in its query is neither a visit nor recorded", () => {
  const { go, report, events, having } = tab();
  go(A);
  report(A, { type: "route", to: `${A}?filter=secret`, kind: "replace", byUser: true });
  report(`${A}?filter=secret`, { type: "copy" });
  assert.deepEqual(having("copy"), [0]);
  assert.doesNotMatch(JSON.stringify(events), /secret/);
});

test("going back among posted searches resumes the one with that query", () => {
  const { go, report, having } = tab();
  const url = "https://html.duckduckgo.com/html/";
  for (const query of ["one", "two"]) {
    go(url, "form_submit");
    report(url, { type: "search", query, results: [] });
  }
  go(url, "form_submit", "forward_back");
  report(url, { type: "search", query: "one", results: [] });
  assert.deepEqual(having("search"), [0, 1, 0]);
});

test("a visit takes no text or title once its address may name something else", () => {
  const drifts = (from, to, byUser) => {
    const { state, go, report, having } = tab();
    go(A + from);
    report(A + from, { type: "route", to: A + to, kind: "replace", byUser });
    report(A + to, { type: "title", title: "Other" });
    assert.equal(having("title").length, state.stops[0].drifted ? 0 : 1);
    return state.stops[0].drifted;
  };
  assert.equal(drifts("?v=1", "?v=2", false), true);
  assert.equal(drifts("", "?filter=word", true), true);
  assert.equal(drifts("?v=1&from=mail", "?v=1&lang=en", false), false);

  const { state, commit } = tab();
  commit(`${A}item?id=7`, "reload");
  commit(`${A}item`, "reload");
  commit(`${A}thanks`, "form_submit");
  assert.deepEqual(
    state.stops.map(({ barred }) => barred),
    ["address", undefined, "form"],
  );
});

test("nothing more is told of a deleted visit, and reloading its page begins a new one", () => {
  const { trail, go, report, events, having } = tab();
  go(A);
  trail.deleted(({ url }) => url === A);
  report(A, { type: "title", title: "Gone" });
  go(A, "reload");
  report(A, { type: "copy" });
  assert.deepEqual([events.map(({ type }) => type), having("copy")], [["visit", "visit", "copy"], [1]]);
});

test("a form's outcome stays barred when it sends the tab on, until the user follows a link", () => {
  const { state, go, report } = tab();
  go(`${A}sent`, "form_submit");
  go(`${A}wait`, "link", "client_redirect");
  report(`${A}wait`, { type: "route", to: `${A}pushed`, kind: "push", byUser: false });
  report(`${A}pushed`, { type: "route", to: `${A}done`, kind: "replace", byUser: true });
  go(B);
  go("https://www.bing.com/search?q=word", "form_submit");
  go(`${B}first`, "link", "client_redirect");
  assert.deepEqual(
    state.stops.map(({ barred }) => barred),
    ["form", "form", "form", "form", undefined, "form", undefined],
  );
});
