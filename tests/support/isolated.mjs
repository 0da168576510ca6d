import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "./profile.mjs";

const ISOLATED = ["--user", "--map-root-user", "--net", "--mount"];

export const skip =
  (await run("unshare", [...ISOLATED, "true"])).status !== 0 && "user namespaces are not allowed";

/** Runs the suite at `url` in new user, network and mount namespaces, and returns its report. */
export async function isolated(url) {
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  const command = [...ISOLATED, process.execPath, "--test-reporter=spec", fileURLToPath(url)];
  const { status, stdout, stderr } = await run("unshare", command, { env, timeout: 900_000 });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** The agent fetches from global addresses only, so in such a suite loopback has this one. */
export const GLOBAL = "11.22.33.44";

/** For such a suite: gives loopback the `addresses`, and has each name of `hosts` resolve to its address. */
export function buildNetwork(hosts, addresses = Object.values(hosts)) {
  assert.deepEqual(networkInterfaces(), {}, "this must run in a new network namespace");
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  execFileSync("ip", ["link", "set", "lo", "up"], { env });
  for (const address of new Set(addresses))
    execFileSync("ip", ["address", "add", address, "dev", "lo"], { env });
  const folder = mkdtempSync(join(tmpdir(), "waymark-test-"));
  const lines = Object.entries(hosts).map(([name, address]) => `${address} ${name}\n`);
  writeFileSync(join(folder, "hosts"), lines.join(""));
  execFileSync("mount", ["--bind", join(folder, "hosts"), "/etc/hosts"], { env });
  rmSync(folder, { recursive: true });
}
