import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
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

test("systemd finds nothing wrong with the units", async (t) => {
  const profile = new Profile(t);
  mkdirSync(join(profile.scratch, ".local/bin"), { recursive: true });
  symlinkSync(bin("waymark"), join(profile.scratch, ".local/bin/waymark"));
  const server = readFileSync(join(root, "install/waymark-server.service"), "utf8");
  const env = { PATH: process.env.PATH, HOME: profile.scratch, XDG_RUNTIME_DIR: profile.scratch };
  for (const args of [
    ["--user", join(root, "install/waymark.service")],
    [profile.file("waymark-server.service", server.replace("/usr/local/bin/waymark", bin("waymark")))],
  ]) {
    const { status, stderr } = await run("systemd-analyze", ["verify", ...args], { env });
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stderr, /waymark(-server)?\.service/);
  }
});
