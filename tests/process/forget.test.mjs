import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Host } from "../support/host.mjs";
import { Profile, until } from "../support/profile.mjs";
import { browse, result, search, share, top } from "../support/searches.mjs";

const SECRET = "https://zebra.example/quagga";
const DAY = 86_400_000;
// Too short and too random to compress, so that a search of the bytes finds it even as page text.
const TEXT = `okapi${randomBytes(4).toString("hex")}`;

/** Those of `words` that any file under the profile has. */
function traces(profile, ...words) {
  const files = readdirSync(profile.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => {
      try {
        return readFileSync(join(entry.parentPath ?? entry.path, entry.name));
      } catch {
        return Buffer.alloc(0); // The index has just replaced it.
      }
    });
  return words.filter((word) => files.some((bytes) => bytes.includes(word)));
}

const found = async (profile, query) => (await profile.json("search", query)).results.map(({ url }) => url);

async function reader(t, age = 0) {
  const profile = new Profile(t);
  const host = new Host(t, profile);
  const batch = browse("a", "wildebeest", SECRET);
  batch.events.push({ id: "text", visit: "a", type: "text", text: TEXT });
  for (const event of batch.events) event.time = Date.now() - age;
  await host.call("events.record", batch);
  return { profile, host, batch };
}

for (const [selector, value, gone] of [
  ["--url", SECRET, ["zebra", "quagga", TEXT]],
  ["--site", "zebra.example", ["zebra", "quagga", TEXT]],
  ["--query", "Wildebeest", ["wildebeest"]],
  ["--since", "1h", ["zebra", "quagga", TEXT, "wildebeest"]],
]) {
  test(`forget ${selector} removes the bytes, and sending them again does not bring them back`, async (t) => {
    const { profile, host, batch } = await reader(t);
    await profile.import(search("link order", [result(7), 120]));
    const counted = await profile.json("forget", selector, value, "--dry-run");
    assert.deepEqual(traces(profile, ...gone), gone);
    assert.deepEqual(await found(profile, gone.at(-1)), [SECRET]);
    assert.deepEqual(await profile.json("forget", selector, value), counted);
    assert.deepEqual(traces(profile, ...gone), []);
    assert.deepEqual(await found(profile, gone.join(" ")), []);
    assert.equal((await host.call("events.record", batch)).stored, 0);
    assert.deepEqual(traces(profile, ...gone), []);
    assert.equal((await top(profile, "link order")).url, result(7));
  });
}

test("forget takes exactly one selector", async (t) => {
  const profile = new Profile(t);
  await assert.rejects(profile.json("forget"), /exactly one/);
  await assert.rejects(profile.json("forget", "--url", SECRET, "--since", "1h"), /exactly one/);
  await assert.rejects(profile.json("forget", "--query", " "), /empty/);
  await assert.rejects(profile.json("forget", "--url", "zebra"), /URL/);
});

test("an import does not bring back a forgotten search", async (t) => {
  const profile = new Profile(t);
  const line = search("wildebeest", [SECRET, 120]);
  await profile.import(line);
  await profile.json("forget", "--query", "wildebeest");
  await profile.json("forget", "--url", SECRET);
  await profile.import(line);
  assert.deepEqual(traces(profile, "wildebeest", "zebra"), []);
});

test("an accent is the same however it was typed", async (t) => {
  const profile = new Profile(t);
  const line = search("caf\u00e9");
  assert.equal((await profile.import(line, { ...line, query: "cafe\u0301" })).searches, 1);
  assert.equal((await profile.json("forget", "--query", "CAFE\u0301")).searches, 1);
});

test("an older export does not bring it back, here or beside a later one", async (t) => {
  const { profile } = await reader(t);
  const exported = async (name) => profile.file(name, (await profile.run(["export"])).stdout);
  const older = await exported("older.jsonl");
  await profile.json("forget", "--url", SECRET);
  const elsewhere = new Profile(t);
  await elsewhere.json("import", await exported("later.jsonl"));
  for (const restored of [profile, elsewhere]) {
    await restored.json("import", older);
    assert.equal((await restored.json("status")).searches, 1);
    assert.deepEqual(traces(restored, "quagga", TEXT), []);
  }
});

test("retention erases what is older at once, and the rest when it falls due", async (t) => {
  const { profile, host } = await reader(t, 10 * DAY);
  assert.deepEqual((await profile.json("retention")).retention, { visit_days: null, text_days: null });
  assert.equal((await profile.json("retention", "--visit-days", "5", "--dry-run")).erased.visits, 2);
  assert.equal((await profile.json("retention", "--text-days", "5")).erased.pages, 1);
  assert.deepEqual(traces(profile, "quagga", TEXT), ["quagga"]);
  assert.deepEqual((await profile.json("retention", "--visit-days", "5")).retention, {
    visit_days: 5,
    text_days: 5,
  });
  assert.deepEqual(traces(profile, "quagga"), []);

  const soon = {
    id: "b",
    visit: "b",
    time: Date.now() - 5 * DAY + 3000,
    type: "visit",
    url: SECRET,
    how: "typed",
  };
  await host.call("events.record", { browser: "test", events: [soon] });
  await until("it has expired", () => traces(profile, "quagga").length === 0);
});

test("what expired while the agent was stopped is gone when it starts", async (t) => {
  const { profile } = await reader(t, DAY - 3000);
  const due = Date.now() + 3000;
  await profile.json("retention", "--visit-days", "1");
  await profile.json("stop");
  await until("it is due", () => Date.now() > due);
  assert.equal((await profile.json("status")).visits, 0);
  assert.deepEqual(traces(profile, "quagga", TEXT), []);
});

test("deleting a history entry forgets its visit", async (t) => {
  const { profile, host } = await reader(t);
  const deleted = { browser: "test", time: Date.now(), urls: [`${SECRET}#top`, "about:blank"] };
  assert.equal((await host.call("history.deleted", { ...deleted, browser: "another" })).visits, 0);
  assert.equal((await host.call("history.deleted", deleted)).visits, 1);
  assert.deepEqual(traces(profile, "quagga", TEXT), []);
});

test("clearing a history hides its visits until the user decides", async (t) => {
  const { profile, host } = await reader(t);
  const clear = () => host.call("history.cleared", { browser: "test", time: Date.now() });
  assert.deepEqual(await clear(), { hidden: [{ browser: "test", visits: 2 }] });
  assert.match((await profile.run(["hidden"])).stdout, /2 hidden visits/);
  assert.equal((await profile.json("sessions")).total, 0);
  assert.deepEqual(await found(profile, TEXT), []);
  await profile.json("hidden", "keep");
  assert.deepEqual(await found(profile, TEXT), [SECRET]);
  assert.equal((await profile.json("sessions")).total, 1);
  await clear();
  assert.equal((await profile.json("hidden", "erase", "test")).visits, 2);
  assert.deepEqual(traces(profile, "quagga", "wildebeest", TEXT), []);
});

test("every member erases a forgotten mark, one who was away too", async (t) => {
  const [founder, author, away] = [new Profile(t), new Profile(t), new Profile(t)];
  await founder.json("pool", "create", "team", "--me", "founder", "--listen", "127.0.0.1:0");
  for (const [name, member] of Object.entries({ author, away })) {
    await member.json("pool", "join", (await founder.json("pool", "invite")).invite, "--me", name, "--yes");
  }
  await share(author, search("wildebeest", [result(7), 120]), search("link order", [result(8), 120]));
  await author.json("pool", "sync");
  await away.json("pool", "sync");
  assert.equal((await top(away, "wildebeest")).url, result(7));
  await away.json("stop");

  assert.equal((await author.json("forget", "--query", "wildebeest")).retracted, 1);
  await until("the retraction has spread by itself", () => traces(founder, "wildebeest").length === 0);
  await author.json("stop");
  await away.json("pool", "sync");
  for (const member of [away, founder, author]) {
    assert.deepEqual(traces(member, "wildebeest"), []);
    assert.equal((await top(member, "wildebeest")).url, result(1));
    assert.equal((await member.json("pool", "list")).pools[0].marks, 1);
  }
  assert.equal((await top(away, "link order")).url, result(8));
});
