// What needs a network is in networks/causes.mjs.
import assert from "node:assert/strict";
import { chmodSync, closeSync, existsSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skip } from "../support/isolated.mjs";
import { bin, isAlive, Profile, run, until } from "../support/profile.mjs";
import { result, search } from "../support/searches.mjs";

function read({ status, stdout }) {
  const { checks } = JSON.parse(stdout);
  assert.ok(checks.every(({ state, cure }) => (state === "ok") === (cure === undefined)));
  assert.equal(status, checks.some(({ state }) => state === "failed") ? 1 : 0);
  return Object.fromEntries(checks.map((check) => [check.subject, check]));
}

const doctor = async (profile) => read(await profile.run(["doctor", "--json"]));

test("doctor finds a new profile in order, and then a file that others may read", async (t) => {
  const profile = new Profile(t);
  const checks = await doctor(profile);
  assert.deepEqual(Object.keys(checks), ["agent", "permissions", "database", "disk"]);
  assert.deepEqual([checks.agent.state, checks.permissions.state, checks.database.state], ["ok", "ok", "ok"]);

  chmodSync(join(profile.home, "waymark.db"), 0o644);
  const { status, stdout, stderr } = await profile.run(["doctor"]);
  assert.match(stdout, /^failed +permissions: .*waymark\.db.*\n +Run `chmod/m);
  assert.deepEqual([status, stderr], [1, "waymark: 1 check failed\n"]);
});

test("doctor says why the agent cannot start", async (t) => {
  const profile = new Profile(t);
  await profile.json("status");
  await profile.json("stop");
  writeFileSync(join(profile.home, "waymark.db"), "not a database ".repeat(100));
  const { agent, database } = await doctor(profile);
  assert.match(agent.finding, /cannot start/);
  assert.deepEqual([agent.state, database.state], ["failed", "failed"]);
  assert.match(database.cure, /backup/);

  const nowhere = new Profile(t, "file/profile");
  nowhere.file("file", "");
  assert.match((await doctor(nowhere)).agent.finding, /cannot create the profile/);
});

test("doctor finds damage that the agent has not run into", async (t) => {
  const profile = new Profile(t);
  await profile.import(search("zebrafish", [result(6), 90]));
  await profile.json("stop");
  const file = join(profile.home, "waymark.db");
  const where =
    "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'events'";
  const offset = Number((await run("sqlite3", [file, where])).stdout);
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, Buffer.alloc(100, 0xff), 0, 100, offset);
  closeSync(descriptor);
  assert.equal((await doctor(profile)).database.state, "failed");
});

test("doctor finds a disk that is nearly full", { skip }, async (t) => {
  const profile = new Profile(t);
  const script = `mkdir "$WAYMARK_HOME"; mount -t tmpfs -o size=16m,mode=700 none "$WAYMARK_HOME"
    "$0" doctor --json; status=$?; "$0" stop >&2; exit $status`;
  const { disk } = read(
    await run("unshare", ["-rm", "sh", "-c", script, bin("waymark")], { env: profile.env }),
  );
  assert.deepEqual([disk.state, /Only 1\d MiB/.test(disk.finding)], ["failed", true]);
});

test("a new pool says at once that no other machine can reach it", async (t) => {
  const profile = new Profile(t);
  const { stdout } = await profile.run(["pool", "create", "team", "--listen", "127.0.0.1:0"]);
  assert.match(stdout, /Nobody on another machine can reach you.*waymark pool listen '\*:\d+'/);
  assert.equal((await doctor(profile)).listening.state, "warning");
  assert.match((await profile.json("pool", "listen", "none")).advice[0], /No member listens/);
  assert.equal((await doctor(profile)).listening.state, "failed");
});

test("a cure names the pool to a member of several", async (t) => {
  const profile = new Profile(t);
  const create = async (name) =>
    (await profile.json("pool", "create", name, "--listen", "127.0.0.1:0")).advice[0];
  assert.doesNotMatch(await create("team"), /--pool/);
  assert.match(await create("ada's club"), /--pool 'ada'\\''s club'`/);
  assert.match((await profile.run(["doctor"])).stdout, /pool listen '\*:\d+' --pool team`/);
});

test("doctor and status tell of a member whose clock is wrong", async (t) => {
  const [desk, laptop] = [new Profile(t), new Profile(t)];
  await desk.json("pool", "create", "team", "--me", "desk", "--listen", "127.0.0.1:0");
  await laptop.json("pool", "join", (await desk.json("pool", "invite")).invite, "--me", "laptop", "--yes");
  const { pid } = await laptop.json("status");
  await laptop.json("stop");
  await until("it has gone", () => !isAlive(pid));
  const env = { ...laptop.env, FAKETIME_DONT_FAKE_MONOTONIC: "1" };
  const served = run("faketime", ["-m", "-f", "-30d", bin("waymark"), "serve"], { env });
  await until("it has started", () => existsSync(join(laptop.home, "agent.sock")));
  // Midnight may fall between two readings.
  assert.match((await doctor(laptop)).clock.finding, /desk is (29|30|31) days ahead/);
  assert.match((await doctor(desk)).clock.finding, /laptop is (29|30|31) days behind/);
  assert.ok((await desk.json("status")).pools[0].peers[0].clock_days <= -29);
  await laptop.json("stop");
  assert.equal((await served).status, 0);
});
