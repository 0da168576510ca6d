import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { Host } from "../support/host.mjs";
import { Profile, until } from "../support/profile.mjs";
import { browse, result, search, share, top } from "../support/searches.mjs";
import { founder, invitation, LISTEN, member } from "../support/team.mjs";

async function port(profile) {
  return Number((await profile.json("pool", "list")).pools[0].addresses[0].split(":")[1]);
}

/** Forwards connections to `proxy.target`, and keeps what passes. */
async function tap(t) {
  const proxy = { seen: [], admit: () => true };
  const server = createServer((client) => {
    if (!proxy.admit()) return client.destroy();
    const upstream = connect(proxy.target, "127.0.0.1");
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from.on("data", (bytes) => proxy.seen.push(bytes)).on("error", () => to.destroy());
      from.pipe(to);
      t.after(() => from.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return Object.assign(proxy, { address: `127.0.0.1:${server.address().port}` });
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function founderBehind(t, proxy) {
  proxy.target = await freePort();
  return founder(t, "--listen", `127.0.0.1:${proxy.target}`, "--address", proxy.address);
}

test("only approved marks leave, and nothing is readable on the wire", async (t) => {
  const proxy = await tap(t);
  const a = await founderBehind(t, proxy);
  const b = await member(t, a, "colleague");
  const browser = new Host(t, a);
  await browser.call(
    "events.record",
    browse("one", "zebrafish tank temperature", "https://approved.example/fish"),
  );
  await browser.call("events.record", browse("two", "quokka adoption", "https://withheld.example/pets"));
  const approved = ["zebrafish", "approved.example"];
  const withheld = ["quokka", "withheld.example", "engine.example"];

  await a.json("pool", "sync");
  await b.json("pool", "sync");
  assert.deepEqual([...approved, ...withheld].filter(b.holds, b), []);

  const { marks } = await a.json("outbox", "list");
  await a.json("outbox", "approve", marks.find((mark) => mark.query.includes("zebrafish")).id);
  await a.json("pool", "sync");
  assert.deepEqual([...approved, ...withheld].filter(b.holds, b), approved);
  const first = await top(b, "temperature for zebrafish");
  assert.deepEqual([first.url, first.added], ["https://approved.example/fish", true]);
  assert.match(first.reasons[0], /founder.*zebrafish tank temperature/);

  const wire = Buffer.concat(proxy.seen);
  assert.ok(wire.includes("CURVE"));
  assert.deepEqual(
    [...approved, ...withheld, "founder", "colleague"].filter((text) => wire.includes(text)),
    [],
  );
});

test("a mark spreads by itself, between members who do not listen", async (t) => {
  const hub = await founder(t);
  const author = await member(t, hub, "author");
  const reader = await member(t, hub, "reader");
  await share(author, search("link order", [result(6), 90]));
  await until("the mark arrives", async () => (await top(reader, "link order")).url === result(6));
});

test("a mark passes through a third member while its author is offline", async (t) => {
  const author = await founder(t);
  const relay = await member(t, author, "relay", ...LISTEN);
  const reader = await member(t, author, "reader");
  await reader.json("stop");
  await share(author, search("link order", [result(6), 90]));
  await author.json("pool", "sync");
  await author.json("stop");
  await relay.kill();
  await relay.json("status");

  const { members } = await reader.json("pool", "sync");
  assert.deepEqual(Object.fromEntries(members.map((one) => [one.name, one.reached])), {
    founder: false,
    relay: true,
  });
  assert.match((await top(reader, "order of linking")).reasons[0], /founder/);
});

test("a newcomer gets more marks than fit one message", async (t) => {
  const a = await founder(t);
  await share(a, ...Array.from({ length: 700 }, (_, index) => search(`topic${index}`, [result(6), 90])));
  const b = await member(t, a, "newcomer");
  assert.equal((await b.json("pool", "list")).pools[0].marks, 700);
  assert.equal((await top(b, "topic699")).url, result(6));
});

test("an invitation works once, even in a race with two doors", async (t) => {
  const a = await founder(t);
  await member(t, a, "second door", ...LISTEN);
  await share(a, search("zebrafish", [result(6), 90]));
  const invite = await invitation(a);
  const guests = [new Profile(t), new Profile(t), new Profile(t)];
  const attempts = await Promise.all(guests.map((guest) => guest.run(["pool", "join", invite])));
  assert.equal(attempts.filter(({ status }) => status === 0).length, 1);
  for (const [index, { status, stderr }] of attempts.entries()) {
    assert.equal(guests[index].holds("zebrafish"), status === 0);
    if (status !== 0) assert.match(stderr, /has been used/);
  }
  const late = new Profile(t);
  await assert.rejects(late.json("pool", "join", invite), /has been used/);
  assert.deepEqual(await late.json("pool", "list"), { pools: [] });
  assert.equal((await a.json("pool", "members")).members.length, 3);
});

test("a join that breaks off can be repeated with the same invitation", async (t) => {
  const proxy = await tap(t);
  const a = await founderBehind(t, proxy);
  const invite = await invitation(a);
  const b = new Profile(t);
  await assert.rejects(b.json("pool", "join", invite, "--listen", proxy.address), /cannot listen.*in use/);
  let connections = 0;
  proxy.admit = () => ++connections === 1;
  await assert.rejects(b.json("pool", "join", invite), /try again/);
  await b.kill();
  proxy.admit = () => true;
  assert.equal((await b.json("pool", "join", invite)).members, 2);
});

test("a member whom the agent does not know cannot connect, though it has the right server key", async (t) => {
  const a = await founder(t);
  await share(a, search("zebrafish", [result(6), 90]));
  await a.json("stop");
  const unaware = new Profile(t);
  cpSync(a.home, unaware.home, { recursive: true });
  const stranger = await member(t, a, "stranger");
  await a.json("stop");

  await share(unaware, search("quokka", [result(7), 90]));
  const { members } = await stranger.json("pool", "sync");
  assert.deepEqual(members, [
    { pool: "team", name: "founder", reached: false, problem: "it does not know this member" },
  ]);
  assert.ok(!stranger.holds("quokka"));
});

test("a connection without CURVE gets a greeting at most", async (t) => {
  const a = await founder(t);
  const greeting = Buffer.alloc(64);
  greeting.set([0xff, 0, 0, 0, 0, 0, 0, 0, 1, 0x7f, 3, 0, ...Buffer.from("NULL")]);
  const oldestProtocol = Buffer.from([1, 0, 5, 0, 8, 1, 18, 0]);
  for (const hello of [greeting, oldestProtocol, Buffer.from("GET / HTTP/1.1\r\n\r\n")]) {
    const socket = connect(await port(a), "127.0.0.1").on("error", () => {});
    let received = 0;
    socket.on("data", (bytes) => {
      received += bytes.length;
    });
    socket.write(hello);
    await until("it is closed", () => socket.closed);
    assert.ok(received <= 64);
  }
  await member(t, a, "still works");
});

test("a member who does not listen invites through one who does", async (t) => {
  const hub = await founder(t);
  const laptop = await member(t, hub, "laptop");
  const invite = await invitation(laptop);
  await laptop.json("stop");
  const guest = new Profile(t);
  await guest.run(["pool", "join", "-", "--me", "guest"], {
    input: `${invite.replace(/.{60}/g, "$&\r\n")}\n`,
  });
  const { members } = await guest.json("pool", "members");
  const names = new Map(members.map(({ id, name }) => [id, name]));
  assert.deepEqual(
    members.map(({ name, inviter }) => [name, names.get(inviter)]),
    [
      ["founder", undefined],
      ["laptop", "founder"],
      ["guest", "laptop"],
    ],
  );
  await hub.json("stop");
  await assert.rejects(invitation(laptop), /nobody to dial/);
});

test("a mark goes to the one pool that is named", async (t) => {
  const a = await founder(t);
  const b = await member(t, a, "colleague");
  await a.json("pool", "create", "club", "--me", "alias", ...LISTEN);
  await new Host(t, a).call("events.record", browse("one", "zebrafish", result(6)));
  await assert.rejects(a.json("outbox", "list"), /--pool: team, club/);
  const [{ id }] = (await a.json("outbox", "list", "--pool", "club")).marks;
  await assert.rejects(a.json("outbox", "approve", id, "--pool", "team"), /no mark/);
  await a.json("outbox", "approve", id, "--pool", "club");
  await a.json("pool", "sync");
  assert.deepEqual(["zebrafish", "club", "alias"].filter(b.holds, b), []);
});

test("members follow a change of address, and a taken port is reported until it is free", async (t) => {
  const a = await founder(t);
  const b = await member(t, a, "colleague", ...LISTEN);
  const before = await port(b);
  await b.json("pool", "listen", "localhost:0");
  await b.json("pool", "sync");
  const moved = await port(b);
  assert.notEqual(moved, before);
  assert.deepEqual((await a.json("pool", "members")).members[1].addresses, [`localhost:${moved}`]);

  await b.json("stop");
  const squatter = createServer((socket) => socket.destroy());
  await once(squatter.listen(moved, "127.0.0.1"), "listening");
  t.after(() => squatter.close());
  assert.match((await b.json("status")).pools[0].problem, /in use/);
  squatter.close();
  await until("it listens again", async () => !(await b.json("status")).pools[0].problem);
});

test("when the only listener moves, the connected follow, and any invitation brings back the rest", async (t) => {
  const hub = await founder(t);
  const [online, offline] = [await member(t, hub, "online"), await member(t, hub, "offline")];
  await offline.json("stop");
  const reached = async (profile) => (await profile.json("pool", "sync")).members[0].reached;

  await hub.json("pool", "listen", "127.0.0.1:0");
  await until("the connected member dials the new port", () => reached(online));
  const samePort = await hub.json("pool", "listen", `localhost:${await port(hub)}`);
  assert.equal(samePort.problem, undefined);
  await until("it dials the new name", () => reached(online));

  assert.equal(await reached(offline), false);
  assert.equal((await offline.json("pool", "join", await invitation(hub))).members, 3);
  assert.equal(await reached(offline), true);
});

test("a pool that cannot listen is not created", async (t) => {
  const a = await founder(t);
  const b = new Profile(t);
  await assert.rejects(b.json("pool", "create", "team", "--listen", `127.0.0.1:${await port(a)}`), /in use/);
  await assert.rejects(b.json("pool", "create", "team", "--listen", "ipc://socket"), /HOST:PORT/);
  await assert.rejects(a.json("pool", "create", "team", ...LISTEN), /already/);
  assert.equal((await b.json("pool", "create", "team", ...LISTEN)).members, 1);
});
