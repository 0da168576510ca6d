import assert from "node:assert/strict";
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { frame, Host } from "../support/host.mjs";
import { isAlive, Profile, run, until } from "../support/profile.mjs";
import { browse, result, results, search } from "../support/searches.mjs";

test("browsers that start at once share one agent, which outlives them", async (t) => {
  const profile = new Profile(t, "a folder whose path is longer than a socket's address ".repeat(3));
  const hosts = Array.from({ length: 6 }, () => new Host(t, profile));
  const pids = new Set(await Promise.all(hosts.map(async (host) => (await host.call("status")).pid)));
  assert.equal(pids.size, 1);

  await hosts[0].call("events.record", browse("a", "link order", result(6)));
  const ranked = await hosts[1].call("rerank", {
    query: "link order",
    results: results.map((url) => ({ url })),
  });
  assert.equal(ranked.results[0].url, result(6));

  for (const host of hosts) host.child.kill("SIGKILL");
  await Promise.all(hosts.map((host) => host.exit));
  assert.ok(pids.has((await profile.json("status")).pid));
});

test("a malformed message gets an error, and the next one works", async (t) => {
  const host = new Host(t, new Profile(t));
  await host.call("events.record", browse("before", "link order", result(6)));
  for (const [body, code, words] of [
    ['{"jsonrpc":"2.0","id":1,"met', -32700, /not valid JSON/],
    ["", -32700, /not valid JSON/],
    [Buffer.from([0x22, 0xff, 0xfe, 0x22]), -32700, /UTF-8/],
    [`${"[".repeat(500_000)}${"]".repeat(500_000)}`, -32700, /nested/],
    ["42", -32600, /must be an object/],
    ["[]", -32600, /empty batch/],
    ['{"id":{},"method":"status"}', -32600, /id must be/],
    ['{"id":1}', -32600, /method is missing/],
    ['{"id":1,"method":"nope"}', -32601, /no method "nope"/],
    ['{"id":1,"method":"rerank","params":{"query":"q","results":[{"url":1}]}}', -32602, /results\[0\]\.url/],
    ['{"id":1,"method":"sessions","params":{"limt":1}}', -32602, /no parameter "limt"/],
  ]) {
    host.write(frame(body));
    const { error } = await host.next();
    assert.equal(error.code, code);
    assert.match(error.message, words);
  }
  assert.equal((await host.call("status")).events, 5);
});

test("an oversized message is refused before its body, and skipped", async (t) => {
  const host = new Host(t, new Profile(t));
  const size = (16 << 20) + 1;
  host.write(frame("", size));
  assert.match((await host.next()).error.message, /16 MiB/);
  host.write(Buffer.alloc(size));
  assert.equal((await host.call("events.record", browse("after", "link order", result(6)))).stored, 5);
});

test("a truncated message gets an error, and those before it are answered", async (t) => {
  const profile = new Profile(t);
  for (const [index, tail] of [frame('{"id":9,"method":', 500), Buffer.from([1, 0])].entries()) {
    const host = new Host(t, profile);
    const recorded = host.call("events.record", browse(`cut${index}`, "link order", result(6)));
    host.child.stdin.end(tail);
    assert.equal((await recorded).stored, 5);
    assert.equal(await host.exit, 1);
    assert.match((await host.next()).error.message, /cut short/);
  }
  assert.equal((await profile.json("status")).events, 10);
});

test("a bad event does not cost its batch", async (t) => {
  const host = new Host(t, new Profile(t));
  const batch = browse("a", "link order", result(6));
  batch.events.splice(
    2,
    0,
    { id: "x", visit: "x", time: 1, type: "visit", url: "file:///etc/passwd", how: "link" },
    7,
  );
  const { stored, rejected } = await host.call("events.record", batch);
  assert.equal(stored, 5);
  assert.deepEqual(
    rejected.map(({ index }) => index),
    [2, 3],
  );
  assert.match(rejected[0].reason, /url must be an http/);
});

test("a reply that the browser would refuse becomes an error", async (t) => {
  const host = new Host(t, new Profile(t));
  const many = Array.from({ length: 300 }, (_, index) => ({
    url: `https://a.example/${index}/${"x".repeat(4000)}`,
  }));
  await assert.rejects(host.call("rerank", { query: "q", results: many }), /1 MiB/);
  assert.equal((await host.call("status")).events, 0);
});

test("after kill -9, every acknowledged event is there, and sending all again adds only the rest", async (t) => {
  const profile = new Profile(t);
  const batches = [];
  const acknowledged = new Set();
  for (let round = 0; round < 8; round++) {
    const host = new Host(t, profile);
    const { pid } = await host.call("status");
    const killAt = acknowledged.size + 1 + 3 * round;
    const sending = Array.from({ length: 40 }, async () => {
      const batch = browse(`visit${batches.length}`, `query ${batches.length}`, result(6));
      batches.push(batch);
      await host.call("events.record", batch);
      if (acknowledged.add(batch).size === killAt) process.kill(pid, "SIGKILL");
    });
    await Promise.allSettled(sending);
    assert.equal(await host.exit, 1);
    await until("the agent is dead", () => !isAlive(pid));
  }
  const host = new Host(t, profile);
  for (const batch of batches) {
    const { stored, repeated } = await host.call("events.record", batch);
    assert.ok(acknowledged.has(batch) ? repeated === 5 : repeated === 5 || stored === 5);
  }
  const { events, marks } = await host.call("status");
  assert.deepEqual([events, marks], [5 * batches.length, batches.length]);
});

test("re-ranking does not wait for an import", async (t) => {
  const profile = new Profile(t);
  await profile.import(search("link order", [result(6), 90]));
  const pipe = join(profile.scratch, "pipe");
  await run("mkfifo", [pipe]);
  const writer = await open(pipe, "r+");
  const host = new Host(t, profile);
  const importing = host.call("import", { path: pipe });
  const ranked = await host.call("rerank", { query: "link order", results: results.map((url) => ({ url })) });
  assert.equal(ranked.results[0].url, result(6));
  const { pid } = await profile.json("status");
  await until("the import has the pipe", () => descriptors(pid).includes(pipe));
  await writer.write(JSON.stringify(search("later")));
  await writer.close();
  assert.equal((await importing).searches, 1);
});

test("a browser hears of a pause made elsewhere", async (t) => {
  const profile = new Profile(t);
  const host = new Host(t, profile);
  assert.equal((await host.call("settings", { watch: true })).paused, false);
  await profile.json("pause");
  const notice = await host.next();
  assert.deepEqual([notice.method, notice.params.paused], ["settings.changed", true]);
  assert.equal((await host.call("events.record", browse("a", "link order", result(6)))).dropped, 5);
  assert.ok(!profile.holds("link order"));
});

test("the browser is told why the agent cannot start, and the file is left alone", async (t) => {
  const profile = new Profile(t);
  mkdirSync(profile.home);
  writeFileSync(join(profile.home, "waymark.db"), "x".repeat(5000));
  const host = new Host(t, profile);
  assert.match((await host.next()).error.message, /cannot start.*waymark\.db.*not a database/);
  assert.equal(await host.exit, 1);
  assert.equal(readFileSync(join(profile.home, "waymark.db"), "utf8"), "x".repeat(5000));
});

function descriptors(pid) {
  return readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return [];
    }
  });
}

test("alone, the agent has no network socket, and its files are its owner's", async (t) => {
  const profile = new Profile(t);
  await profile.import(search("link order", [result(6), 90]));
  await profile.kill();
  for (const name of readdirSync(profile.home)) chmodSync(join(profile.home, name), 0o644);
  await profile.json("pool", "sync");
  const { pid } = await profile.json("status");
  const sockets = descriptors(pid).flatMap((target) => /^socket:\[(\d+)\]/.exec(target)?.[1] ?? []);
  const networked = ["tcp", "udp"].map((table) => readFileSync(`/proc/${pid}/net/${table}`, "utf8")).join();
  assert.ok(sockets.length > 0);
  for (const inode of sockets) assert.doesNotMatch(networked, new RegExp(` ${inode} `));
  assert.ok(!descriptors(pid).includes("anon_inode:[eventpoll]"), "ZeroMQ has not been started");
  for (const name of [".", ...readdirSync(profile.home)]) {
    assert.equal(statSync(join(profile.home, name)).mode & 0o077, 0, name);
  }
  assert.equal(readFileSync(join(profile.home, "agent.log"), "utf8"), "");
});
