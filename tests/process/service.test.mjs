import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bin, isAlive, Profile, root, run, until } from "../support/profile.mjs";

/** Starts the service as systemd would. `said` gets what it reports. */
async function startService(t, profile) {
  const socket = join(profile.scratch, `notify${Math.random()}`);
  const manager = spawn("systemd-socket-activate", [
    "--datagram",
    "--listen",
    socket,
    "sh",
    "-c",
    "exec cat <&3",
  ]);
  t.after(() => manager.kill());
  await until("the manager listens", () => existsSync(socket));
  const env = { ...profile.env, NOTIFY_SOCKET: socket };
  const service = Object.assign(spawn(bin("waymark"), ["serve", "--service"], { env }), { said: "" });
  t.after(() => service.kill("SIGKILL"));
  manager.stdout.on("data", (text) => {
    service.said += text;
  });
  await until("it is ready", () => service.said.includes("READY=1"));
  return service;
}

test("the service reports when it is ready, and ends cleanly on SIGTERM", async (t) => {
  const profile = new Profile(t);
  const service = await startService(t, profile);
  assert.equal((await profile.json("status")).pid, service.pid);
  const second = await profile.run(["serve", "--service"]);
  assert.match(second.stderr, /another service already serves/);

  service.kill("SIGTERM");
  assert.deepEqual(await once(service, "exit"), [0, null]);
  await until("it has said so", () => service.said.includes("STOPPING=1"));
  assert.ok(!existsSync(join(profile.home, "agent.sock")));
  assert.notEqual((await profile.json("status")).pid, service.pid, "a command starts an agent again");
});

test("the service takes over from an agent started on demand, however eagerly commands start another", async (t) => {
  const profile = new Profile(t);
  const { addresses } = await profile.json("pool", "create", "team", "--listen", "127.0.0.1:0");
  const { pid } = await profile.json("status");
  let service;
  const pester = async () => {
    for (let count = 0; !service && count < 1000; count++) await profile.run(["status"]);
  };
  const pestering = Promise.all([pester(), pester(), pester()]);
  service = await startService(t, profile);
  await pestering;
  await until("the first has gone", () => !isAlive(pid));
  assert.equal((await profile.json("status")).pid, service.pid);
  await until("it listens", async () => !(await profile.json("status")).pools[0].problem);
  assert.deepEqual((await profile.json("status")).pools[0].addresses, addresses);
});

test("serving in the foreground gives another agent time to go, and does not displace it", async (t) => {
  const profile = new Profile(t);
  const { pid } = await profile.json("status");
  const start = performance.now();
  assert.match((await profile.run(["serve"])).stderr, /an agent already serves/);
  assert.ok(performance.now() - start > 1000);
  assert.equal((await profile.json("status")).pid, pid);
});

test("systemd finds nothing wrong with the units", async (t) => {
  const profile = new Profile(t);
  mkdirSync(join(profile.scratch, ".local/bin"), { recursive: true });
  symlinkSync(bin("waymark"), join(profile.scratch, ".local/bin/waymark"));
  // systemd warns of a unit that others may write to, as they may in some checkouts.
  const copy = (name) => {
    const unit = readFileSync(join(root, "install", name), "utf8");
    const file = profile.file(name, unit.replace("/usr/local/bin/waymark", bin("waymark")));
    chmodSync(file, 0o644);
    return file;
  };
  const env = { PATH: process.env.PATH, HOME: profile.scratch, XDG_RUNTIME_DIR: profile.scratch };
  for (const args of [["--user", copy("waymark.service")], [copy("waymark-server.service")]]) {
    const { status, stderr } = await run("systemd-analyze", ["verify", ...args], { env });
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stderr, /waymark(-server)?\.service/);
  }
});
