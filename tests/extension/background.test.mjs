// The background's parts, on an in-memory IndexedDB and a native port that the test answers by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { importSource, requirePackage } from "./source.mjs";

requirePackage("fake-indexeddb/auto");
const { IDBFactory } = requirePackage("fake-indexeddb");
const { Agent, backoff } = await importSource("background/agent.ts");
const { startServices } = await importSource("background/services.ts");
const { QUEUE_CAPACITY, TEXT_CAPACITY } = await importSource("background/store.ts");
const { answer } = await importSource("background/requests.ts");

const SETTINGS = { paused: false, blocked: ["example.org"], allowed: ["docs.example.org"] };
const SEARCH = "https://www.bing.com/search?q=a";
const POPUP = { url: "extension://id/popup.html" };
const ENGINE = { url: SEARCH, tab: { id: 1 } };
const frameIn = (id) => ({ url: "extension://id/frame.html#handle=x", tab: { id } });
const event = (id) => ({ id: String(id), visit: "v", time: 1, type: "copy" });

/** A port whose calls gather in `calls`, each with a `reply`. */
function fakePort(calls) {
  const port = {
    onMessage: { addListener: (listener) => Object.assign(port, { deliver: listener }) },
    onDisconnect: { addListener: (listener) => Object.assign(port, { drop: listener }) },
    disconnect() {},
    postMessage(call) {
      calls.push({ ...call, port, reply: (reply) => port.deliver({ id: call.id, ...reply }) });
    },
  };
  return port;
}

/** The extension's private file system. */
function fakeFolder() {
  const files = new Map();
  return {
    keys: () => files.keys(),
    removeEntry: async (name) => files.delete(name),
    getFileHandle: async (name) => ({
      getFile: async () => files.get(name),
      createWritable: async () => ({ write: (body) => files.set(name, body), close() {} }),
    }),
  };
}

/** Starts a background. With `restart`, it finds what the last one stored. */
async function start({ restart = false, history } = {}) {
  if (!restart) {
    globalThis.indexedDB = new IDBFactory();
    const folder = fakeFolder();
    const value = { storage: { getDirectory: async () => folder } };
    Object.defineProperty(globalThis, "navigator", { value, configurable: true });
  }
  const calls = [];
  const nothing = async () => ({});
  globalThis.chrome = {
    runtime: { connectNative: () => fakePort(calls), getURL: (file) => `extension://id/${file}` },
    storage: { session: { get: nothing, set: nothing, remove: nothing } },
    history,
    action: { setBadgeText: nothing, setBadgeBackgroundColor: nothing, setTitle: nothing },
    tabs: { query: async () => [] },
  };
  const services = await startServices();
  const ask = (sender, type, body) => answer(services, sender, { type, body });
  await ask(POPUP, "consent");
  /** The next call to the agent, other than the `settings` that opens each connection. */
  async function next() {
    for (;;) {
      const call = calls.shift();
      if (call && call.method !== "settings") return call;
      if (!call) await sleep(5);
    }
  }
  return { ...services, calls, ask, next };
}

const options = { timeout: 30_000 };

test(
  "an unacknowledged batch is sent again unchanged, after a dropped port or a restart",
  options,
  async () => {
    const first = await start();
    await first.courier.send([event(1), event(2)]);
    const lost = await first.next();
    lost.port.drop();
    assert.deepEqual((await first.next()).params, lost.params);

    const second = await start({ restart: true });
    const again = await second.next();
    assert.deepEqual(again.params, lost.params);
    again.reply({ result: {} });
    await second.courier.send([event(3)]);
    assert.deepEqual((await second.next()).params.events, [event(3)]);
  },
);

test("changes count at once, outlive a restart, and reach the agent in order", options, async () => {
  const first = await start();
  await first.courier.send([event(1)]);
  await first.ask(POPUP, "setBlocked", { site: "a.example", blocked: true });
  await first.courier.send([event(2)]);
  await first.ask(POPUP, "setPaused", { paused: true });
  assert.equal(first.policy.records("https://b.example/"), false);
  await first.next();

  const { policy, agent, next } = await start({ restart: true });
  agent.onSettings(SETTINGS);
  assert.deepEqual([policy.settings.paused, policy.site("https://a.example/").blocked], [true, true]);
  for (const method of ["events.record", "sites.block", "events.record", "pause"]) {
    const call = await next();
    assert.equal(call.method, method);
    call.reply({ result: SETTINGS });
  }
});

test("a change that the agent can never accept does not hold up the queue", options, async () => {
  const { ask, courier, next } = await start();
  await ask(POPUP, "setBlocked", { site: "", blocked: true });
  await courier.send([event(1)]);
  (await next()).reply({ error: { code: -32602, message: "Not a site." } });
  assert.equal((await next()).method, "events.record");
});

test("batches are bounded in number and in size", options, async () => {
  const { courier, next } = await start();
  const large = (id) => ({ ...event(id), title: "x".repeat(600_000) });
  await courier.send([...Array.from({ length: 201 }, (_, id) => event(id)), large("a"), large("b")]);
  for (const length of [200, 2, 1]) {
    const call = await next();
    assert.equal(call.params.events.length, length);
    call.reply({ result: {} });
  }
});

/** A text parcel and its body. */
function text(visit, content, parcel = "text") {
  const body = new Blob([content]);
  return [{ parcel, id: crypto.randomUUID(), visit, time: 1, bytes: body.size }, body];
}

test("a visit's newer text takes the place of its older one, after a restart too", options, async () => {
  const first = await start();
  await first.store.append([event(1)]);
  await first.store.appendText(...text("v", "old"));
  const { courier, store, next } = await start({ restart: true });
  const head = await next();
  await courier.sendText(...text("v", "new"));
  assert.equal(store.length, 2);
  head.reply({ result: {} });
  assert.deepEqual(
    (await next()).params.events.map(({ text }) => text),
    ["new"],
  );
});

test("with the agent away, text is refused while there is still room for events", async () => {
  const { store } = await start();
  const megabyte = new Blob([new Uint8Array(1 << 20)]);
  const half = new Blob(Array(TEXT_CAPACITY >> 21).fill(megabyte));
  const stored = [];
  for (const item of [text("a", half), text("b", half), text("c", "x")])
    stored.push(await store.appendText(...item));
  await store.append([event(1)]);
  assert.deepEqual([stored, store.length], [[true, true, false], 3]);

  await store.dropTexts(({ visit }) => visit === "a");
  assert.equal(await store.appendText(...text("c", "x")), true);
  store.length = QUEUE_CAPACITY / 2;
  assert.deepEqual([await store.appendText(...text("d", "x")), store.full], [false, false]);
});

test("a PDF that keeps ending the connection does not hold up the queue", options, async () => {
  const { courier, calls } = await start();
  await courier.sendText(...text("v", "JVBERi0x", "pdf"));
  await courier.send([event(1)]);
  const methods = [];
  while (methods.at(-1) !== "events.record") {
    const call = calls.shift();
    if (!call) await sleep(5);
    else if (call.method === "settings") call.reply({ result: SETTINGS });
    else methods.push(call.method);
    if (call?.method === "pages.pdf") call.port.drop();
  }
  assert.deepEqual(methods, ["pages.pdf", "pages.pdf", "pages.pdf", "events.record"]);
});

test("consent to earlier terms does not count, and agreeing again keeps the browser's id", async () => {
  const { store, policy, ask } = await start();
  const { browser } = store.facts;
  await store.remember({ terms: undefined });
  assert.equal(policy.records("https://a.example/"), false);
  await ask(POPUP, "consent");
  assert.deepEqual([policy.records("https://a.example/"), store.facts.browser], [true, browser]);
});

test("the longest site rule decides, and built-in sites are blocked before the agent is heard", async () => {
  const { policy, agent } = await start();
  assert.equal(policy.records("https://www.paypal.com./"), false);
  agent.onSettings(SETTINGS);
  assert.deepEqual(policy.site("https://www.example.org/"), { name: "example.org", blocked: true });
  assert.equal(policy.records("https://v2.docs.example.org/"), true);
  assert.equal(policy.records("https://notexample.org/"), true);
});

test("replies find their calls in any order, and the host's own error fails them all", async () => {
  const calls = [];
  const agent = new Agent(() => fakePort(calls));
  const [slow, fast] = [agent.call("status", {}), agent.call("rerank", {})];
  calls[2].reply({ result: "fast" });
  assert.equal(await fast, "fast");
  calls[1].port.deliver({ id: null, error: { code: -32000, message: "Cannot start." } });
  await assert.rejects(slow, /Cannot start/);
  assert.deepEqual([1, 2, 3, 99].map(backoff), [250, 500, 1000, 60_000]);
});

test("each sender can make only its own requests, and a page only about its own origin", async () => {
  const { ask } = await start();
  const other = { url: "https://other.example/", tab: { id: 1 } };
  for (const [sender, type, body] of [
    [ENGINE, "agent", { url: SEARCH, method: "outbox.list" }],
    [ENGINE, "setPaused", { url: SEARCH }],
    [ENGINE, "card", { url: SEARCH }],
    [ENGINE, "constructor", { url: SEARCH }],
    [other, "rank", { url: SEARCH }],
    [frameIn(1), "agent", { method: "outbox.list" }],
    [POPUP, "agent", { method: "import" }],
  ]) {
    await assert.rejects(ask(sender, type, body), /not open/, type);
  }
  assert.equal(await ask(other, "rank", { url: other.url, query: "a", results: [] }), undefined);
});

test(
  "a content script learns the order alone, and only a frame in its tab gets the cards",
  options,
  async () => {
    const { ask, next } = await start();
    const results = Array.from({ length: 30 }, (_, at) => ({
      url: `https://a.example/${at}`,
      title: "",
      snippet: "",
    }));
    const planned = ask(ENGINE, "rank", { url: SEARCH, query: "a", results });
    const call = await next();
    assert.equal(call.params.results.length, 20);
    const added = (url) => ({ url, title: "secret", added: true, reasons: ["secret"] });
    call.reply({ result: { results: [added("javascript:secret"), added("https://secret.example/")] } });

    const plan = await planned;
    assert.doesNotMatch(JSON.stringify(plan), /secret/);
    assert.equal(plan.places.length, 31);
    const handle = plan.places[0].card;
    assert.equal((await ask(frameIn(1), "card", { handle })).url, "https://secret.example/");
    assert.equal(await ask(frameIn(2), "card", { handle }), undefined);
  },
);

test("a deletion outlives a browser that quits while its history is searched", options, async () => {
  const removal = { urls: ["https://a.example/gone"], time: Date.now() };
  await new Promise((searching) => {
    const search = () => new Promise(() => searching());
    start({ history: { search } }).then(({ deletions }) => deletions.removed(removal.urls, removal.time));
  });
  const { store, next } = await start({ restart: true, history: { search: async () => [] } });
  const { method, params, reply } = await next();
  assert.deepEqual([method, params.urls, params.time], ["history.deleted", removal.urls, removal.time]);
  reply({ result: {} });
  const folder = await navigator.storage.getDirectory();
  while (store.facts.removals.length > 0 || [...folder.keys()].length > 0) await sleep(5);
});

test("deleting a visit to an anchor spares the visit to its page just before", options, async () => {
  const time = Date.now();
  const page = { url: "https://a.example/page", title: "Page", lastVisitTime: time - 5000, visitCount: 1 };
  const anchor = { url: `${page.url}#section`, lastVisitTime: time - 3000 };
  const { deletions, next } = await start({
    history: { search: async () => [page], getVisits: async () => [] },
  });
  await deletions.visited(page);
  await deletions.visited(anchor);
  await deletions.removed([anchor.url], time);
  assert.equal((await next()).params.since, time - 4000);
});
