import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, Member, Namespace, Switch, setHosts, withIpv6 } from "../../support/internet.mjs";
import { result, search, share } from "../../support/searches.mjs";

setHosts(["2a00:1::1 six.example"]);

async function pair(t, [first, second], ...options) {
  const lan = new Switch();
  const [desk, laptop] = [new Member(t, "desk"), new Member(t, "laptop")];
  desk.machine.plug(lan, first);
  laptop.machine.plug(lan, second);
  const created = await desk.found(...options);
  await laptop.join(await desk.invitation());
  return { lan, desk, laptop, created };
}

async function arrives(from, to, word) {
  await share(from, search(word, [result(6), 90]));
  await eventually(`${word} arrives`, () => to.holds(word));
}

/** Hears discovery's datagrams, and sends those that it is given, as lines of hexadecimal digits. */
async function bystander(t, lan, address) {
  const machine = new Namespace().plug(lan, [`${address}/24`]);
  const child = await machine.node(
    t,
    `import { createSocket } from "node:dgram";
    import { createInterface } from "node:readline";
    const socket = createSocket("udp4").on("message", (bytes, from) => console.log(from.address, bytes.toString("hex")));
    socket.bind(7470, () => {
      socket.addMembership("239.255.74.70", "${address}");
      socket.setMulticastInterface("${address}");
      socket.setMulticastLoopback(false);
      console.log("ready");
    });
    createInterface(process.stdin).on("line", (hex) => socket.send(Buffer.from(hex, "hex"), 7470, "239.255.74.70"));`,
  );
  return {
    send: (hex) => child.stdin.write(`${hex}\n`),
    from: (sender) =>
      [...child.output.matchAll(/^(\S+) (\S+)\n/gm)].filter((m) => m[1] === sender).map((m) => m[2]),
  };
}

describe("on one LAN", { concurrency: true }, () => {
  for (const [family, before, after, options = {}] of [
    ["IPv4", ["192.168.1.5/24", "192.168.1.6/24"], ["10.9.0.77/16", "10.9.3.78/16"]],
    ["IPv6", ["fd00:1::5/64", "fd00:1::6/64"], ["fd00:2::77/64", "fd00:2::78/64"], withIpv6],
  ]) {
    test(`members find each other after every ${family} address has changed`, options, async (t) => {
      const { desk, laptop, created } = await pair(t, [[before[0]], [before[1]]]);
      assert.match(
        created.advice[0],
        /Only members on this LAN.*forward TCP port (\d+).*--address \S+:\1.*always-on/,
      );
      const start = Date.now();
      desk.machine.renumber([after[0]]);
      laptop.machine.renumber([after[1]]);
      await arrives(desk, laptop, "zebrafish");
      t.diagnostic(`found in ${(Date.now() - start) / 1000} s`);
      const [host] = after[0].split("/");
      await eventually("the new card arrives", async () =>
        (await laptop.peer(desk)).addresses[0].includes(host),
      );

      // Likewise when it happens while both are off.
      await Promise.all([desk.kill(), laptop.kill()]);
      desk.machine.renumber([before[1]]);
      laptop.machine.renumber([before[0]]);
      await Promise.all([desk.start(), laptop.start()]);
      await arrives(laptop, desk, "quokka");
    });
  }

  test("link-local addresses are enough", withIpv6, async (t) => {
    const { desk, laptop, created } = await pair(t, [["192.168.1.5/24"], ["192.168.1.6/24"]]);
    desk.machine.renumber([]);
    laptop.machine.renumber([]);
    await arrives(desk, laptop, "zebrafish");
    assert.deepEqual((await desk.pool()).addresses, created.addresses, "the card outlasts its addresses");
  });

  test("discovery is silent until it is needed, and answers neither junk nor a question copied by another machine", async (t) => {
    const { lan, desk, laptop } = await pair(t, [["192.168.1.5/24"], ["192.168.1.6/24"]]);
    const stranger = await bystander(t, lan, "192.168.1.66");
    await arrives(desk, laptop, "zebrafish");
    assert.deepEqual([...stranger.from("192.168.1.5"), ...stranger.from("192.168.1.6")], []);
    assert.equal(laptop.machine.sh("ss -Huan"), "");

    await desk.kill();
    await eventually("it asks twice", () => stranger.from("192.168.1.6").length >= 2);
    await laptop.kill();
    const [first, second] = stranger.from("192.168.1.6");
    assert.deepEqual([first.length, second.length], [2 * 179, 2 * 179]);
    assert.ok(!first.match(/.{12}/g).some((part) => second.includes(part)), "they have nothing in common");

    desk.machine.renumber(["192.168.1.7/24"]);
    await desk.start();
    await eventually("it listens for questions", () => desk.machine.sh("ss -Huan").includes("239.255.74.70"));
    for (let count = 0; count < 2000; count++)
      stranger.send([first, "00", first.repeat(4), "ab".repeat(179)][count % 4]);
    await sleep(3000);
    assert.deepEqual(stranger.from("192.168.1.7"), []);

    if (!withIpv6.skip) laptop.machine.sh("echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6");
    await laptop.start();
    await arrives(desk, laptop, "quokka");
    const answer = await eventually("a real question is answered", () => stranger.from("192.168.1.7")[0]);
    assert.equal(answer.length, 2 * 179);
    await eventually("it stops asking", () => laptop.machine.sh("ss -Huan") === "");
  });

  test("a member who listens on one address has no socket for discovery", async (t) => {
    const { desk } = await pair(t, [["192.168.1.5/24"], ["192.168.1.6/24"]], "--listen", "192.168.1.5:7470");
    assert.equal(desk.machine.sh("ss -Huan"), "");
    desk.machine.renumber(["192.168.1.7/24"]);
    await eventually("it says so", async () =>
      /does not have that address/.test((await desk.pool()).problem),
    );
    desk.machine.renumber(["192.168.1.5/24"]);
    await eventually("it listens again", async () => !(await desk.pool()).problem);
  });

  test("a former member has no socket, and can listen again on joining again", async (t) => {
    const { desk, laptop } = await pair(t, [["192.168.1.5/24"], ["192.168.1.6/24"]]);
    const sockets = () => laptop.machine.sh("ss -Htuanp").match(/waymark/g)?.length ?? 0;
    await laptop.json("pool", "listen", "*:7471");
    assert.ok(sockets() >= 3);
    await laptop.json("pool", "leave", "team", "--erase-marks");
    await eventually("it has closed them all", () => sockets() === 0);
    await laptop.kill();
    await laptop.start();
    assert.equal((await laptop.doctor()).status, 0);
    assert.equal(sockets(), 0);

    await laptop.json(
      "pool",
      "join",
      await desk.invitation(),
      "--me",
      "again",
      "--listen",
      "*:7471",
      "--yes",
    );
    await eventually("it is dialled", async () => {
      await desk.json("pool", "sync");
      return laptop.machine.sh("ss -Htn state established sport = :7471") !== "";
    });
    const { checks } = await desk.doctor();
    assert.deepEqual(
      checks.filter(({ subject }) => subject === "member").map(({ finding }) => finding),
      ["again is reachable."],
    );
  });

  test("a name with only an IPv6 address can be listened on and dialled", withIpv6, async (t) => {
    const { desk, laptop } = await pair(
      t,
      [["2a00:1::1/64"], ["2a00:1::2/64"]],
      "--listen",
      "six.example:7470",
    );
    await desk.kill();
    await desk.start();
    await arrives(desk, laptop, "zebrafish");
    assert.deepEqual((await laptop.peer(desk)).addresses, ["six.example:7470"]);
  });

  test("a machine with IPv6 turned off joins a pool that has both", withIpv6, async (t) => {
    const { desk, laptop } = await pair(t, [["192.168.1.5/24", "2a00:2::5/64"], ["192.168.1.6/24"]]);
    await laptop.kill();
    laptop.machine.sh("echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6");
    await laptop.start();
    assert.deepEqual((await laptop.json("pool", "listen", "*:7470")).addresses, ["192.168.1.6:7470"]);
    await arrives(desk, laptop, "zebrafish");
    assert.match((await desk.pool()).advice[0], /only members with IPv6/);
  });

  test("a card names no temporary or deprecated IPv6 address", withIpv6, async (t) => {
    const desk = new Member(t, "desk");
    desk.machine.plug(new Switch(), []).sh(`echo 2 > /proc/sys/net/ipv6/conf/eth0/use_tempaddr
      ip address add 2a00:3::5/64 dev eth0 nodad mngtmpaddr
      ip address add 2a00:4::5/64 dev eth0 nodad preferred_lft 0`);
    assert.match(desk.machine.sh("ip address"), /temporary/);
    assert.deepEqual((await desk.found("--listen", "*:7470")).addresses, ["[2a00:3::5]:7470"]);
  });
});
