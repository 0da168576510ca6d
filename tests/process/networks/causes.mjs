import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { eventually, Member, NAME_SERVER, Namespace, Switch, setHosts } from "../../support/internet.mjs";
import { result, search, share } from "../../support/searches.mjs";

setHosts([]);

async function pair(t) {
  const internet = new Switch();
  const [hub, laptop] = [new Member(t, "hub"), new Member(t, "laptop")];
  hub.machine.plug(internet, ["11.0.0.1/24"]);
  laptop.machine.plug(internet, ["11.0.0.2/24"]);
  await hub.found("--listen", "*:7470");
  await laptop.join(await hub.invitation());
  return { internet, hub, laptop };
}

/** Has the hub publish an address, which the laptop has to dial once it has started again. */
async function moveTo(address, { hub, laptop }) {
  await hub.json("pool", "listen", "*:7470", "--address", address);
  await eventually("the card arrives", async () => (await laptop.peer(hub)).addresses[0] === address);
  await laptop.kill();
  await laptop.start();
}

async function diagnosed({ hub, laptop }, finding, cure) {
  // A connection that has just been broken may be what the first try reports.
  let report;
  let check;
  for (let tries = 0; tries < 3 && !finding.test(check?.finding); tries++) {
    report = await laptop.doctor();
    check = report.checks.find(({ subject }) => subject === "member");
  }
  assert.match(check.finding, finding);
  assert.match(check.cure, cure);
  assert.equal(report.status, 1);
  assert.match((await laptop.peer(hub)).problem, finding);
  assert.match((await laptop.run(["status"])).stdout, /Not reachable: hub: .*\n.*No member can be reached/);
}

describe("doctor and status name the cause", { concurrency: true }, () => {
  test("none", async (t) => {
    const { hub, laptop } = await pair(t);
    for (const member of [hub, laptop]) {
      const { status, checks } = await member.doctor();
      assert.equal(status, 0);
      assert.deepEqual(
        checks.filter(({ pool }) => pool === "team").map(({ subject, state }) => `${subject} ${state}`),
        ["listening ok", "member ok"],
      );
    }
    assert.match((await hub.run(["pool", "list"])).stdout, /Reachable: laptop\n/);
    await laptop.kill();
    await eventually("the hub sees it go", async () => !(await hub.peer(laptop)).reachable);
    assert.equal((await hub.doctor()).status, 0, "a laptop that is off is no failure");
  });

  test("refused, and then another key", async (t) => {
    const pool = await pair(t);
    await pool.hub.kill();
    await diagnosed(pool, /11.0.0.1:7470 refused the connection/, /not running/);
    await new Member(t, "other", pool.hub.machine).found("--listen", "*:7470");
    await diagnosed(pool, /does not have the member's key/, /fresh invitation/);
  });

  test("a forwarder that leads nowhere", async (t) => {
    const pool = await pair(t);
    await pool.hub.kill();
    await pool.hub.machine.node(
      t,
      `import { createServer } from "node:net";
      createServer((socket) => socket.destroy()).listen(7470, "11.0.0.1", () => console.log("ready"));`,
    );
    await diagnosed(pool, /11.0.0.1:7470 takes the connection and closes it/, /leads nowhere/);
  });

  test("timed out", async (t) => {
    const pool = await pair(t);
    await pool.laptop.kill();
    pool.hub.machine.filter("input", "tcp dport 7470 drop");
    await pool.laptop.start();
    await diagnosed(pool, /11.0.0.1:7470 timed out/, /firewall/);
  });

  test("a stuck agent, from both ends", async (t) => {
    const pool = await pair(t);
    await pool.laptop.kill();
    pool.hub.agent.kill("SIGSTOP");
    await pool.laptop.start();
    const [there] = await Promise.all([pool.hub.doctor(), diagnosed(pool, /and does not answer/, /stuck/)]);
    assert.equal(there.status, 1);
    assert.match(there.checks[0].cure, new RegExp(`kill -9 ${pool.hub.agent.pid}`));
  });

  test("no route, to a network or to a neighbour", async (t) => {
    const pool = await pair(t);
    await moveTo("12.0.0.1:7470", pool);
    await diagnosed(pool, /no route to 12.0.0.1:7470/, /VPN/);
    const other = await pair(t);
    other.laptop.machine.sh("echo 100 > /proc/sys/net/ipv4/neigh/eth0/retrans_time_ms");
    await moveTo("11.0.0.99:7470", other);
    await diagnosed(other, /no route to 11.0.0.99:7470/, /off or has moved/);
  });

  test("a name that does not resolve", async (t) => {
    const pool = await pair(t);
    new Namespace().plug(pool.internet, [`${NAME_SERVER}/24`]);
    await moveTo("gone.example:7470", pool);
    await diagnosed(pool, /the name gone.example does not resolve/, /online/);
  });

  test("a name server that hangs, which holds nothing else up", async (t) => {
    const pool = await pair(t);
    const { internet, hub, laptop } = pool;
    new Namespace().plug(internet, [`${NAME_SERVER}/24`]).filter("input", "udp dport 53 drop");
    await moveTo("slow.example:7470", pool);
    await diagnosed(pool, /slow.example does not resolve \(no name server answers\)/, /online/);

    // Each lookup takes a minute, and some are under way.
    const start = Date.now();
    const { invite } = await hub
      .json("pool", "create", "club", "--listen", "*:7471")
      .then(() => hub.json("pool", "invite", "club"));
    await laptop.json("pool", "join", invite, "--yes");
    assert.ok(Date.now() - start < 30_000);
  });

  test("connections that say nothing keep no member out", async (t) => {
    const { internet, hub, laptop } = await pair(t);
    await laptop.kill();
    const crowd = await new Namespace().plug(internet, ["11.0.0.3/24"]).node(
      t,
      `import { once } from "node:events";
      import { connect } from "node:net";
      for (let count = 0; count < 400; count++) {
        await once(connect(7470, "11.0.0.1").on("error", () => {}), "readable");
      }
      console.log("connected");
      setInterval(() => {}, 1000);`,
    );
    assert.equal(crowd.output, "connected\n");
    await eventually(
      "the oldest are cut",
      () => hub.machine.sh("ss -Htn state established | wc -l") <= 256,
      10,
    );
    await laptop.start();
    await share(hub, search("zebrafish", [result(6), 90]));
    await eventually("the mark arrives", () => laptop.holds("zebrafish"));
  });
});
