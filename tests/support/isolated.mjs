import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "./profile.mjs";

const ISOLATED = ["--user", "--map-root-user", "--net", "--mount"];

const chain = (hook, rule) =>
  `echo 'table ${hook.startsWith("nat") ? "ip" : "inet"} probe { chain probe { type ${hook} priority 0; ${rule}; }; }' | nft -f -`;

/** What a suite may need of the kernel and its tools, and a script that tries it in new namespaces. */
const PROBES = {
  namespaces: `ip link set lo up; ip address add 192.0.2.1 dev lo
    mount --bind /etc/hosts /etc/hosts; mount -t tmpfs none /run`,
  netns: `mount -t tmpfs none /run; ip netns add probe
    nsenter --net=/run/netns/probe setpriv --pdeathsig KILL ss -Htuan`,
  veth: "ip link add one type veth peer name two",
  bridge: "ip link add lan type bridge mcast_snooping 0; bridge link show",
  sysctl: "echo 1 > /proc/sys/net/ipv4/ip_forward",
  IPv6: "test -d /proc/sys/net/ipv6; ip link set lo up; ip address add 2001:db8::1/64 dev lo nodad",
  nftables: chain("filter hook input", "tcp dport 1 counter drop"),
  NAT: chain("nat hook postrouting", "ct state new masquerade"),
  numgen: chain("filter hook input", "numgen random mod 5 0 drop"),
};
const probed = {};

/** Runs a shell script in new user, network and mount namespaces, up to its first failure. */
export function isolatedScript(script, args = [], env = {}) {
  const command = [...ISOLATED, "sh", "-ec", `PATH=$PATH:/usr/sbin:/sbin; ${script}`, "sh", ...args];
  return run("unshare", command, { env: { ...process.env, ...env } });
}

/** The reason to skip a test that has these needs, or false. */
export async function lacking(...needs) {
  for (const need of ["namespaces", ...needs]) {
    probed[need] ??= isolatedScript(PROBES[need]);
    const { status, stderr } = await probed[need];
    if (status !== 0) return `no ${need} here: ${stderr.split("\n")[0] || status}`;
  }
  return false;
}

export const skip = await lacking();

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
