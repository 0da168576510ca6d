// What the user says outright, and what is explained to them.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Host } from "../support/host.mjs";
import { Profile } from "../support/profile.mjs";
import { browse, result, search, share, top } from "../support/searches.mjs";
import { founder, member } from "../support/team.mjs";

test("votes, rules and corrected sessions work, and survive an export", async (t) => {
  const me = new Profile(t);
  await me.import(search("link order", [result(3), 3], [result(6), 90]), search("pancakes", [result(2), 90]));
  await me.json("vote", "up", result(3));
  await me.json("rule", "pin", "r9.example");
  await assert.rejects(me.json("vote", "sideways", result(3)), /vote/);
  await assert.rejects(me.json("rule", "pin"), /site/);
  const [later, earlier] = (await me.json("sessions")).sessions.map((session) => session.searches[0].id);
  await me.json("sessions", "resume", later, earlier);
  assert.match((await me.run(["sessions"])).stdout, new RegExp(`going on from search ${earlier}`));

  const restored = new Profile(t);
  await restored.json("import", me.file("export.jsonl", (await me.run(["export"])).stdout));
  for (const profile of [me, restored]) {
    assert.deepEqual((await top(profile, "link order")).reasons, ["You voted this up for “link order”"]);
    assert.equal((await top(profile, "pancakes")).url, result(9));
    assert.equal(new Set((await profile.json("sessions")).sessions.map((one) => one.mission)).size, 1);
  }
});

test("the file of weights is put in force, also after a restart, and a mistake changes nothing", async (t) => {
  const me = new Profile(t);
  await me.import(search("link order", [result(6), 90]));
  const { path, changed } = await me.json("weights");
  assert.deepEqual(changed, {});
  writeFileSync(path, readFileSync(path, "utf8").replace(/^# engine = .*/m, "engine = 100"));
  assert.deepEqual((await me.json("weights")).changed, { "blend.engine": 100 });
  await me.kill();
  assert.equal((await top(me, "link order")).url, result(1));
  writeFileSync(path, "[blend]\nengine = much\n");
  await assert.rejects(me.json("weights"), /weights.toml: line 2/);
  assert.equal((await top(me, "link order")).url, result(1));
});

test("trust explains itself, and recommends what the trusted have valued", async (t) => {
  const me = await founder(t);
  const other = await member(t, me, "other");
  await me.import(search("link order", [result(6), 90]));
  await share(
    other,
    search("link order", [result(6), 90]),
    search("pancakes", ["https://food.example/", 90]),
  );
  await other.json("pool", "sync");
  assert.match(
    (await me.run(["trust"])).stdout,
    /^0\.6\d {2}other \(team\)\n.*belief.*\n.*your own outcomes, they agreed on 0\.8/,
  );
  assert.match((await other.run(["trust"])).stdout, /They invited you/);
  assert.deepEqual(
    (await me.json("recommend")).results.map(({ url }) => url),
    ["https://food.example/"],
  );
});

test("practice questions are judged by real searches, and leave only when shared", async (t) => {
  const admin = await founder(t);
  const me = await member(t, admin, "me");
  await assert.rejects(me.json("practice", "add", "Mine?", result(1)), /only an administrator/);
  await admin.json(
    "practice",
    "add",
    "Why does order matter?",
    result(6),
    "--near",
    result(5),
    "--difficulty",
    "3",
  );
  await admin.json("practice", "add", "What is a quokka?", result(7), "--near", result(5));
  await me.json("pool", "sync");
  await assert.rejects(me.json("practice", "done"), /no question is under way/);
  const browser = new Host(t, me);
  for (const [number, page] of [
    ["1", result(6)],
    ["2", result(5)],
  ]) {
    await me.json("practice", "start", number);
    await browser.call("events.record", browse(`try${number}`, "some words", page));
    await me.json("practice", "done");
  }
  const { questions } = await me.json("practice", "list");
  assert.deepEqual(
    questions.map((one) => one.result.success),
    [1, 0.5],
  );
  await assert.rejects(me.json("practice", "start", "1"), /second try/);
  const seen = async () => {
    await me.json("pool", "sync");
    return (await admin.json("expertise")).members[0].levels.practice;
  };
  assert.equal(await seen(), undefined);
  await me.json("practice", "share");
  assert.equal(await seen(), 2);
  await me.json("forget", "--since", "1h");
  assert.ok((await me.json("practice", "list")).questions.every((one) => !one.result));
});
