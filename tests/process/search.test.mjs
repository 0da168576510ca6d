import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Host } from "../support/host.mjs";
import { bin, isAlive, Profile, run, until } from "../support/profile.mjs";
import { browse } from "../support/searches.mjs";

const ZEBRA = { url: "https://zoo.example/1", title: "Zebra", text: "A 🦓 zebra gallops over the plain." };
const QUAGGA = { url: "https://zoo.example/2", title: "Quagga", text: "A quagga gallops, with --force." };

const file = (profile, pages) =>
  profile.file("pages.jsonl", pages.map((page) => `${JSON.stringify(page)}\n`).join(""));
const urls = ({ results }) => results.map(({ url }) => url);
const found = async (profile, ...args) => urls(await profile.json("search", ...args));

async function library(t, pages = [ZEBRA, QUAGGA]) {
  const profile = new Profile(t);
  await profile.json("import", file(profile, pages));
  return profile;
}

test("a recorded page is found at once, and so is its later text", async (t) => {
  const host = new Host(t, new Profile(t));
  const search = async (query) => urls(await host.call("search", { query }));
  assert.deepEqual(await search("zebra"), []);
  await host.call("events.record", browse("a", "stripes", ZEBRA.url));
  assert.deepEqual(await search("site:zoo.example after:1h"), [ZEBRA.url]);
  for (let round = 0; round < 15; round++) {
    const text = { id: `text-${round}`, visit: "a", time: Date.now(), type: "text", text: `word${round}a1b` };
    await host.call("events.record", { browser: "test", events: [text] });
    assert.deepEqual(await search(text.text), [ZEBRA.url]);
  }
});

test("an imported page is found at once, with highlights in code points", async (t) => {
  const { results } = await (await library(t)).json("search", "zebras");
  const [{ url, title, snippet, score, highlights }] = results;
  assert.deepEqual([results.length, url, title, snippet], [1, ZEBRA.url, ZEBRA.title, ZEBRA.text]);
  assert.ok(score > 0);
  assert.deepEqual(highlights, { title: [[0, 5]], snippet: [[4, 9]] });
});

test("the command takes dashes and brackets as words, and options anywhere", async (t) => {
  const profile = await library(t);
  assert.deepEqual(await found(profile, "-quagga", "gallops"), [ZEBRA.url]);
  assert.deepEqual(await found(profile, "[quagga,okapi]"), [QUAGGA.url]);
  assert.deepEqual(await found(profile, "--", "--force"), [QUAGGA.url]);
  assert.deepEqual(await found(profile, "--force push"), [QUAGGA.url]);
  assert.deepEqual(await found(profile, "qua", "--prefix"), [QUAGGA.url]);
  assert.deepEqual(await found(profile, ""), []);
  assert.deepEqual(await found(profile, "--limit", "1", "gallops", "zebra"), [ZEBRA.url]);
  assert.deepEqual(await found(profile, "gallops", "--offset=1", "zebra", "--model", "bm25"), [QUAGGA.url]);
  assert.deepEqual(urls(JSON.parse((await profile.run(["search", "zebra", "--json"])).stdout)), [ZEBRA.url]);
  const script = `exec "$0" search "$(printf 'zebra\\377')"`;
  assert.match(
    (await run("sh", ["-c", script, bin("waymark")], { env: profile.env })).stdout,
    /zoo\.example/,
  );
});

test("a wrong option is an error that says what is right", async (t) => {
  const profile = new Profile(t);
  for (const [args, words] of [
    [[], /required/],
    [["zebra", "--limit"], /limit/],
    [["zebra", "--limit", "0"], /limit/],
    [["zebra", "--limit", "many"], /limit/],
    [["zebra", "--offset", "-1"], /offset/],
    [["zebra", "--model", "best"], /one of .*bm25/],
    [["zebra", "--limt", "3"], /--limt/],
  ]) {
    const { status, stdout, stderr } = await profile.run(["--json", "search", ...args]);
    assert.notEqual(status, 0, args.join(" "));
    assert.equal(stdout, "");
    assert.match(stderr, words);
  }
});

test("a slip gets a suggestion, but never from a forgotten page", async (t) => {
  const profile = await library(t);
  assert.equal((await profile.json("search", "+qagga galops -okapy")).suggestion, "+quagga gallops -okapy");
  assert.equal((await profile.json("search", "quagga")).suggestion, undefined);
  assert.equal((await profile.run(["search", "zebar"])).stdout, "Did you mean: zebra\nNo page matches.\n");
  await profile.json("forget", "--url", QUAGGA.url);
  assert.deepEqual(await profile.json("search", "qagga"), { results: [] });
});

test("neither a page nor a query can steer the terminal", async (t) => {
  const hostile = "evil\u001b]0;x\u0007\u009b2J\r\u202e{} %s";
  const profile = await library(t, [{ url: ZEBRA.url, title: hostile, text: hostile }]);
  const { stdout } = await profile.run(["search", `evli after:${hostile}`]);
  assert.match(stdout, /not as a date[\s\S]*Did you mean[\s\S]*zoo\.example/);
  assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
});

test("a megabyte of pasted text is a query", async (t) => {
  const host = new Host(t, await library(t));
  const answer = await host.call("search", { query: `quagga ${"\u0000lorem ipsum\n".repeat(80_000)}` });
  assert.deepEqual(urls(answer), [QUAGGA.url]);
  assert.match(answer.notes.join(), /Only the first/);
});

test("a page's text is read in pieces of code points", async (t) => {
  const host = new Host(t, await library(t));
  const { page } = await host.call("pages.get", { url: ZEBRA.url, offset: 2, limit: 3 });
  assert.deepEqual([page.text, page.length], ["🦓 z", [...ZEBRA.text].length]);
  assert.equal((await host.call("pages.get", { url: ZEBRA.url, offset: 999 })).page.text, "");
  assert.deepEqual(await host.call("pages.get", { url: "https://zoo.example/none" }), {});
});

const eachFile = (change) => (folder) => {
  const names = readdirSync(folder);
  assert.ok(names.length > 0);
  for (const name of names) change(join(folder, name));
};

for (const [what, damage] of Object.entries({
  deleted: (folder) => rmSync(folder, { recursive: true }),
  "replaced by a file": (folder) => {
    rmSync(folder, { recursive: true });
    writeFileSync(folder, "");
  },
  "cut short": eachFile((path) => truncateSync(path, 10)),
  overwritten: eachFile((path) => {
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill(0xff, 0, bytes.length >> 1), { flag: "r+" });
    utimesSync(path, 1, 1); // The file system's clock may not have moved yet.
  }),
})) {
  test(`an index that was ${what} is rebuilt, whether the agent runs or not`, async (t) => {
    // One page makes one segment, so no merge is under way.
    const profile = await library(t, [ZEBRA]);
    const { pid } = await profile.json("status");
    damage(join(profile.home, "index"));
    assert.deepEqual(await found(profile, "gallops"), [ZEBRA.url]);
    assert.equal((await profile.json("status")).pid, pid);
    await profile.json("stop");
    await until("the agent has gone", () => !isAlive(pid));
    damage(join(profile.home, "index"));
    assert.deepEqual(await found(profile, "gallops"), [ZEBRA.url]);
  });
}

test("after a kill during an import, each stored page is found once", async (t) => {
  const profile = new Profile(t);
  const pages = Array.from({ length: 6000 }, (_, at) => ({
    url: `https://zoo.example/${at}`,
    title: "Page",
    text: `${at % 10 === 0 ? "zebra" : "okapi"} ${`word${at} and more `.repeat(40)}`,
  }));
  const host = new Host(t, profile);
  const { pid } = await host.call("status");
  const importing = profile.run(["import", file(profile, pages)]);
  await until("some are indexed", async () => (await host.call("search", { query: "zebra" })).results.length);
  process.kill(pid, "SIGKILL");
  await importing;
  await until("the agent is dead", () => !isAlive(pid));

  const zebras = pages.filter(({ text }) => text.startsWith("zebra")).map(({ url }) => url);
  const later = new Host(t, profile);
  const kept = await Promise.all(zebras.map((url) => later.call("pages.get", { url, limit: 0 })));
  const stored = zebras.filter((_, at) => kept[at].page);
  assert.deepEqual((await found(profile, "zebra", "--limit", "1000")).sort(), stored.sort());
  await profile.json("import", file(profile, pages));
  assert.deepEqual((await found(profile, "zebra", "--limit", "1000")).sort(), zebras.sort());
});
