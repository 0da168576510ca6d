// The default of listening on every interface, in a network namespace that has only the test's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isolatedScript, lacking, skip } from "../support/isolated.mjs";
import { bin, Profile } from "../support/profile.mjs";

const withCable = { skip: await lacking("veth") };
const withIpv6 = { skip: await lacking("veth", "IPv6") };

/** Founds a pool and joins it, after `links` has set up the interfaces. Returns the founder's addresses. */
async function foundAndJoin(t, links, ...options) {
  const [a, b] = [new Profile(t), new Profile(t)];
  const script = `ip link set lo up; ${links}
    WAYMARK_HOME=$A "$WAYMARK" pool create team --json "$@"
    WAYMARK_HOME=$A "$WAYMARK" pool invite | WAYMARK_HOME=$B "$WAYMARK" pool join - --json`;
  const env = { WAYMARK: bin("waymark"), A: a.home, B: b.home };
  const { status, stdout, stderr } = await isolatedScript(script, options, env);
  assert.equal(status, 0, stderr);
  const [created, joined] = stdout.trim().split("\n").map(JSON.parse);
  assert.equal(joined.members, 2);
  return created.addresses.map((address) => address.replace(/:\d+$/, ""));
}

const CABLE = `ip link add one type veth peer name two; ip link set one up; ip link set two up
  for _ in $(seq 100); do ip link show one | grep -q 'state UP' && break; sleep 0.05; done`;
const V4 = "ip address add 192.0.2.1/24 dev one";
const V6 = "ip address add 2001:db8::1/64 dev one nodad";

test("a new pool names the machine's addresses", withIpv6, async (t) => {
  assert.deepEqual(await foundAndJoin(t, `${CABLE}; ${V4}; ${V6}`), ["192.0.2.1", "[2001:db8::1]"]);
});

test("IPv4 works alone", withCable, async (t) => {
  assert.deepEqual(await foundAndJoin(t, `${CABLE}; ${V4}`), ["192.0.2.1"]);
});

test("IPv6 works alone", withIpv6, async (t) => {
  assert.deepEqual(await foundAndJoin(t, `${CABLE}; ${V6}`), ["[2001:db8::1]"]);
  assert.deepEqual(await foundAndJoin(t, ":", "--listen", "[::1]:0"), ["[::1]"]);
});

test("without a network it names loopback", { skip }, async (t) => {
  assert.deepEqual(await foundAndJoin(t, ":"), ["127.0.0.1"]);
});
