import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { Host } from "../support/host.mjs";
import { pdf } from "../support/pdf.mjs";
import { Profile, root } from "../support/profile.mjs";
import { browse, result, results, search } from "../support/searches.mjs";

const CREATE = ["pool", "create", "team", "--listen", "127.0.0.1:0"];

test("every command's help shows an example", async (t) => {
  const profile = new Profile(t);
  let commands = 0;
  for (const paths = [[]]; paths.length > 0; commands++) {
    const path = paths.pop();
    const { status, stdout } = await profile.run([...path, "--help"]);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`Examples:\\n  waymark ${path.join(" ")}`));
    const listed = stdout.split("Subcommands:\n")[1]?.split("\n\n")[0] ?? "";
    paths.push(...[...listed.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => [...path, name]));
  }
  assert.ok(commands > 25);
});

test("errors go to standard error with a status, also under --json", async (t) => {
  const profile = new Profile(t);
  for (const [args, words] of [
    [["frobnicate"], /frobnicate/],
    [["pool"], /Subcommands/],
    [["pool", "create"], /NAME is required/],
    [["pool", "invite", "team"], /in no pool/],
    [["pool", "join", "waymark:abc"], /damaged/],
    [["outbox", "approve"], /ids.*--site/],
    [["sessions", "--since", "whenever"], /"whenever" is not a time/],
    [["sessions", "--limit", "0"], /at least 1/],
    [["sites", "block", "not a site"], /not a site/],
    [["import", "missing.jsonl"], /missing\.jsonl/],
    [["serve"], /already serves/],
  ]) {
    const { status, stdout, stderr } = await profile.run([...args, "--json"]);
    assert.notEqual(status, 0);
    assert.equal(stdout, "");
    assert.match(stderr, words);
  }
});

test("approval by site shows its marks, asks, and leaves out flagged ones and other hosts", async (t) => {
  const profile = new Profile(t);
  await profile.json(...CREATE);
  await profile.import(
    search("link order", ["https://docs.example/link", 90]),
    search("invite me@example.org", ["https://docs.example/users", 90]),
    search("subdomain", ["https://private.docs.example/", 90]),
  );
  assert.deepEqual((await profile.json("outbox", "list")).marks, []);
  assert.deepEqual(await profile.json("outbox", "add", "--since", "2000-01-01"), { added: 3 });

  const unasked = await profile.run(["outbox", "approve", "--site", "docs.example"], { input: "y\n" });
  assert.match(unasked.stderr, /--yes/);
  assert.equal((await profile.json("outbox", "list")).total, 3);

  const { stdout } = await profile.run(["outbox", "approve", "--site", "docs.example", "--yes"]);
  assert.match(stdout, /link order[\s\S]*1 flagged mark[\s\S]*Shared 1 mark/);
  assert.deepEqual(await profile.json("outbox", "discard", "--site", "docs.example", "--yes"), {
    discarded: 1,
  });
  const { marks } = await profile.json("outbox", "list");
  assert.deepEqual(
    marks.map((mark) => mark.query),
    ["subdomain"],
  );
});

test("text from pages and members cannot steer the terminal", async (t) => {
  const profile = new Profile(t);
  const hostile = "evil\u001b]0;x\u0007\u009b2J\r\n\u202e{} %s '); DROP TABLE visits; --";
  await profile.json("pool", "create", "team", "--me", "me\u001b[2J", "--listen", "127.0.0.1:0");
  await new Host(t, profile).call("events.record", browse("a", hostile, "https://a.example/\u009b{}"));
  for (const args of [
    ["sessions"],
    ["outbox", "list"],
    ["status"],
    ["pool", "members"],
    ["rerank", hostile, hostile],
  ]) {
    const { status, stdout } = await profile.run(args);
    assert.equal(status, 0);
    assert.match(stdout, /DROP TABLE|me \[2J/);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
  }
});

test("`api` answers lines in order, and is silent for notifications", async (t) => {
  const profile = new Profile(t);
  const path = profile.file("log.jsonl", JSON.stringify(search("link order", [result(6), 90])));
  const rerank = { query: "link order", results: results.map((url) => ({ url, title: "", snippet: "" })) };
  const lines = [
    `\ufeff${JSON.stringify({ jsonrpc: "2.0", method: "import", params: { path } })}`,
    "",
    JSON.stringify({ jsonrpc: "2.0", id: "one", method: "rerank", params: rerank }),
    "not json",
    "x".repeat(17 << 20),
    JSON.stringify([{ jsonrpc: "2.0", id: 2, method: "status" }, { jsonrpc: "2.0", method: "pause" }, 5]),
    JSON.stringify({ jsonrpc: "2.0", id: null, method: "settings" }),
  ];
  const { status, stdout } = await profile.run(["api"], { input: lines.join("\r\n") });
  const [ranked, broken, long, batch, last, ...rest] = stdout.trimEnd().split("\n").map(JSON.parse);
  assert.equal(status, 0);
  assert.deepEqual([ranked.id, ranked.result.results[0].url], ["one", result(6)]);
  assert.equal(broken.error.code, -32700);
  assert.match(long.error.message, /16 MiB/);
  assert.deepEqual([batch.length, batch[0].result.searches, batch[1].error.code], [2, 1, -32600]);
  assert.deepEqual([last.id, last.result.paused], [null, true]);
  assert.deepEqual(rest, []);
});

test("every method of the schema exists, and answers as the schema says", async (t) => {
  const Ajv = createRequire(join(root, "extension/"))("ajv");
  const [a, b] = [new Profile(t), new Profile(t)];
  const schema = await a.json("api", "--schema");
  const ajv = new Ajv({ strict: false }).addSchema(schema, "api");
  const untried = new Set(Object.keys(schema.properties));
  const caller =
    (host) =>
    async (method, params = {}) => {
      const answer = await host.call(method, params);
      assert.ok(
        ajv.validate(`api#/properties/${method}`, { params, result: answer }),
        `${method}: ${ajv.errorsText()}`,
      );
      untried.delete(method);
      return answer;
    };
  const [first, second] = [a, b].map((profile) => caller(new Host(t, profile)));

  await first("pool.create", { name: "team", listen: "127.0.0.1:0" });
  const { invite } = await first("pool.invite", { days: 1 });
  await second("pool.inspect", { invite });
  await second("pool.join", { invite, name: "ours", me: "second" });
  await second("pool.listen", { listen: "127.0.0.1:0" });
  await first("import", { path: a.file("log", `${JSON.stringify(search("old", [result(1), null]))}\nbad`) });
  for (const call of [first, second]) await call("events.record", browse("a", "link order", result(6)));
  await first("outbox.add", { since: "2000-01-01" });
  const { marks } = await first("outbox.list", { limit: 5, offset: 0 });
  await first("outbox.approve", { ids: [marks[0].id] });
  await first("outbox.discard", { ids: [marks[1].id] });
  await first("sites.block", { site: "https://a.example/page" });
  await first("sites.unblock", { site: "a.example" });
  const plain =
    "pool.sync pool.list pool.members status sessions expertise trust settings pause resume".split(" ");
  for (const method of plain) for (const call of [first, second]) await call(method);
  await second("rerank", { query: "link order", results: [{ url: result(1) }] });

  const time = Date.now();
  const data = pdf("Link order matters").toString("base64");
  await first("pages.pdf", { visit: "a", time, offset: 0, data, last: true });
  assert.equal((await first("search", { query: "order mattres after:x", limit: 3 })).results.length, 1);
  await first("pages.get", { url: result(6) });
  await first("import.find");
  await first("export", { path: join(a.scratch, "export.xml"), format: "xml" });
  await first("fetch.start", { site: "never-visited.example" });
  await first("fetch.status");
  await first("fetch.stop");
  await first("forget", { url: "https://a.example/x" });
  await first("retention", { visit_days: 365 });
  await first("history.deleted", { browser: "test", time, urls: [result(6)] });
  await first("history.cleared", { browser: "test", time });
  await first("history.hidden");
  await first("history.decide", { erase: true });

  await first("pool.revoke", { id: (await first("pool.invite", { device: true })).id });
  await first("pool.invitations");
  const tablet = caller(new Host(t, new Profile(t)));
  await tablet("pool.join", { invite: (await first("pool.invite", { device: true })).invite });
  const { devices } = (await first("pool.members")).members[0];
  await first("pool.unlink", { device: devices.find((device) => !device.this).id });
  await first("doctor");
  await first("scope.propose", { hosts: ["a.example"] });
  await first("scope.add", { internal_hosts: ["wiki"] });
  await first("scope.list");
  await first("scope.remove", { hosts: ["wiki"] });
  await first("share", { url: "https://a.example/", keywords: "typed", title: "" });
  await first("ledger.retract", { ids: [(await first("ledger.list")).marks[0].id] });
  await first("vote", { vote: "up", url: result(2), query: "voted" });
  await first("sessions.correct", {
    action: "split",
    search: (await first("sessions")).sessions[0].searches[0].id,
  });
  await first("rule", { rule: "pin", site: "a.example" });
  await first("practice", { action: "add", question: "Why?", answers: [result(1)] });
  for (const method of ["recommend", "weights"]) await second(method);
  await first("pool.admin", { member: "second" });
  await first("pool.mute", { member: "second", site: "a.example" });
  await first("pool.open");
  await second("pool.agree");
  await first("pool.remove", { member: "second", dry_run: true });
  await second("pool.leave", { marks: "keep" });
  await second("stop");
  assert.deepEqual([...untried], []);
});

test("the demo lifts the page, and leaves nothing behind", async (t) => {
  const profile = new Profile(t);
  const env = { ...profile.env, TMPDIR: profile.scratch };
  const { status, stdout } = await profile.run(["demo"], { env });
  assert.equal(status, 0);
  assert.match(
    stdout,
    /Before[\s\S]* 6\. Why the order[\s\S]*After.*\n {2}1\. Why the order.*\n +Served desk/,
  );
  const { before, after } = JSON.parse((await profile.run(["demo", "--json"], { env })).stdout);
  assert.equal(after[0].url, before[5].url);
  assert.deepEqual(readdirSync(profile.scratch), []);
  const agents = readdirSync("/proc").filter((pid) => {
    try {
      return (
        readFileSync(`/proc/${pid}/environ`, "utf8").includes(profile.scratch) &&
        readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("serve")
      );
    } catch {
      return false;
    }
  });
  assert.deepEqual(agents, []);
});
