import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { eventually, Member, Nat, Switch } from "../../support/internet.mjs";
import { result, search, share } from "../../support/searches.mjs";

async function behindNat(t) {
  const internet = new Switch();
  const [hub, laptop] = [new Member(t, "hub"), new Member(t, "laptop")];
  hub.machine.plug(internet, ["11.0.0.1/24"]);
  const home = new Nat(internet, "11.0.0.2", 1);
  home.house(laptop.machine, 10);
  await hub.found("--listen", "*:7470");
  await laptop.join(await hub.invitation());
  await eventually("it is connected", async () => (await hub.peer(laptop))?.reachable);
  return { internet, hub, laptop, home };
}

/** Makes the router forget the laptop's connection, and tell neither end. */
function forgetConnection(home, laptop) {
  const [, port] = laptop.machine.sh("ss -Htn state established").match(/:(\d+) /);
  home.filter("forward", `tcp sport ${port} drop`, `tcp dport ${port} drop`);
}

// An agent that did not notice would commonly need a minute.
async function promptly(t, what, probe) {
  const start = Date.now();
  await eventually(what, probe, 35);
  t.diagnostic(`${what} in ${(Date.now() - start) / 1000} s`);
}

describe("a laptop", { concurrency: true }, () => {
  test("catches up at once on waking, though its connection died unseen", async (t) => {
    const { hub, laptop, home } = await behindNat(t);
    laptop.agent.kill("SIGSTOP");
    forgetConnection(home, laptop);
    await share(hub, search("zebrafish", [result(6), 90]));
    laptop.agent.kill("SIGCONT");
    await promptly(t, "the mark arrives", () => laptop.holds("zebrafish"));
  });

  test("catches up at once on another network", async (t) => {
    const { internet, hub, laptop } = await behindNat(t);
    const cafe = new Nat(internet, "11.0.0.3", 2);
    laptop.machine.sh("ip link delete eth0");
    await eventually("it is offline", async () => /no route/.test((await laptop.peer(hub)).problem));
    // Each failure doubles the pause before the next try.
    for (let count = 0; count < 8; count++) await laptop.json("pool", "sync");
    await share(hub, search("zebrafish", [result(6), 90]));
    cafe.house(laptop.machine, 20);
    await promptly(t, "the mark arrives", () => laptop.holds("zebrafish"));
  });

  test("catches up at once when a route arrives long after its address", async (t) => {
    const { hub, laptop, home } = await behindNat(t);
    await laptop.kill();
    laptop.machine.sh("ip route delete default");
    await laptop.start();
    await eventually("it has no route", async () => /no route/.test((await laptop.peer(hub)).problem));
    for (let count = 0; count < 8; count++) await laptop.json("pool", "sync");
    await share(hub, search("zebrafish", [result(6), 90]));
    laptop.machine.sh(`ip route add default via ${home.prefix}.1`);
    await promptly(t, "the mark arrives", () => laptop.holds("zebrafish"));
  });

  test("that founded a pool behind NAT brings a server in through a tunnel", async (t) => {
    const internet = new Switch();
    const [server, laptop] = [new Member(t, "server"), new Member(t, "laptop")];
    server.machine.plug(internet, ["11.0.0.1/24"]);
    new Nat(internet, "11.0.0.2", 1).house(laptop.machine, 10);
    await laptop.found("--listen", "*:7470");
    // As `ssh -R 7471:127.0.0.1:7470` does.
    const relay = (machine, from, to) =>
      machine.node(
        t,
        `import { connect, createServer } from "node:net";
        import { pipeline } from "node:stream";
        createServer((near) => pipeline(near, connect(${JSON.stringify(to)}), near, () => {}))
          .listen(${JSON.stringify(from)}, () => console.log("ready"));`,
      );
    const path = `/run/tunnel-${laptop.machine.id}`;
    const tunnel = [
      await relay(laptop.machine, { path }, { host: "127.0.0.1", port: 7470 }),
      await relay(server.machine, { host: "127.0.0.1", port: 7471 }, { path }),
    ];
    await laptop.json("pool", "listen", "*:7470", "--address", "127.0.0.1:7471");
    await server.join(await laptop.invitation(), "--listen", "*:7470");
    await eventually("its card arrives", async () => (await laptop.peer(server))?.addresses?.length);
    assert.deepEqual((await laptop.json("pool", "listen", "*:7470")).addresses, ["192.168.1.10:7470"]);
    for (const end of tunnel) end.kill("SIGKILL");
    await share(server, search("zebrafish", [result(6), 90]));
    await eventually("the mark arrives", () => laptop.holds("zebrafish"), 150);
  });

  test("replaces a connection that the router has forgotten", async (t) => {
    const { hub, laptop, home } = await behindNat(t);
    forgetConnection(home, laptop);
    await share(hub, search("zebrafish", [result(6), 90]));
    const start = Date.now();
    await eventually("the mark arrives", () => laptop.holds("zebrafish"), 150);
    t.diagnostic(`replaced in ${(Date.now() - start) / 1000} s`);
  });

  test("is nearly silent when idle, and is missed when it vanishes", async (t) => {
    const [idle, gone] = [await behindNat(t), await behindNat(t)];
    idle.home.filter("forward", "counter");
    gone.home.filter("forward", "drop");
    const start = Date.now();
    await eventually("the hub misses it", async () => !(await gone.hub.peer(gone.laptop)).reachable, 150);
    const [, packets, bytes] = idle.home.sh("nft list table inet faults").match(/packets (\d+) bytes (\d+)/);
    t.diagnostic(
      `missed in ${(Date.now() - start) / 1000} s, while an idle one moved ${packets} packets, ${bytes} bytes`,
    );
    assert.ok(packets < 100 && bytes < 12_000);
    assert.ok((await idle.hub.peer(idle.laptop)).reachable);
  });
});
