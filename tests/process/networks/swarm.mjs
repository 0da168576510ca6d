import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, Member, Nat, Switch } from "../../support/internet.mjs";
import { search, share } from "../../support/searches.mjs";

const LOSS = "numgen random mod 5 0 counter drop";
const MARKS_EACH = 5;

const page = (member, round, index) => `https://${member.name}.example/${round}/${index}`;
const query = (member, round, index) => `${round}${member.name}topic${index}x`;

function shareSome(members, round) {
  const searches = (member) =>
    Array.from({ length: MARKS_EACH }, (_, index) =>
      search(query(member, round, index), [page(member, round, index), 90]),
    );
  return Promise.all(members.map((member) => share(member, ...searches(member))));
}

async function replicas(members) {
  return new Set(await Promise.all(members.map((member) => member.keys())));
}

// No `pool sync` anywhere: the agents have to find their own way.
test("20 agents, all but one behind NAT, converge through partitions, loss, kills and restarts", async (t) => {
  const converge = async (stage, members) => {
    const start = Date.now();
    await eventually(
      `the replicas are identical ${stage}`,
      async () => (await replicas(members)).size === 1,
      400,
    );
    t.diagnostic(`identical ${stage}: ${(Date.now() - start) / 1000} s`);
  };
  const internet = new Switch();
  const hub = new Member(t, "hub");
  hub.machine.plug(internet, ["11.0.0.1/24"]);
  const sites = [1, 2, 3, 4].map((site) => new Nat(internet, `11.0.0.${10 + site}`, site));
  const laptops = Array.from({ length: 19 }, (_, index) => new Member(t, `laptop${index}`));
  for (const [index, laptop] of laptops.entries()) sites[index % 4].house(laptop.machine, 10 + index);
  const at = (site) => laptops.filter((_, index) => index % 4 === site);
  const all = [hub, ...laptops];

  assert.deepEqual((await hub.found("--listen", "*:7470")).advice, []);
  await laptops[0].join(await hub.invitation());
  for (const [index, laptop] of laptops.slice(1).entries()) {
    const inviter = laptops[index];
    const invitation = await inviter.invitation();
    await inviter.kill();
    await laptop.join(invitation);
    await inviter.start();
  }
  // Enough of one site listen that they could be content with each other.
  for (const laptop of at(3)) await laptop.json("pool", "listen", "*:7470");
  await shareSome(all, "first");
  await converge("at first", all);
  assert.equal((await laptops[0].pool()).members, 20);

  for (const site of sites) site.filter("forward", LOSS);
  sites[0].filter("forward", "drop");
  const killed = [laptops[1], laptops[4], laptops[7]];
  const awake = all.filter((member) => !killed.includes(member));
  await Promise.all(killed.map((member) => member.kill()));
  const retracting = [hub, laptops[0], laptops[2], laptops[3]];
  await shareSome(awake, "second");
  for (const member of retracting) await member.json("forget", "--url", page(member, "first", 0));
  await eventually("a mark crosses the lossy links", () => hub.holds(query(laptops[2], "second", 1)), 400);
  assert.ok(!hub.holds(query(laptops[0], "second", 1)), "the partition holds");
  assert.ok(laptops[8].holds(query(hub, "first", 0)), "the retraction has not crossed it");

  await hub.kill();
  sites[0].filter("forward", LOSS);
  sites[1].filter("forward", "drop");
  await Promise.all(killed.map((member) => member.start()));
  await shareSome(killed, "second");
  await hub.start();
  await eventually("the healed site is heard", () => hub.holds(query(laptops[4], "second", 1)), 400);
  await laptops[2].kill();
  await laptops[2].start();
  sites[1].filter("forward", LOSS);
  await converge("after the last fault, still losing 20%", all);

  assert.match(sites[2].sh("nft list table inet faults"), /packets [1-9]\d+/);
  for (const member of all) {
    assert.equal((await member.pool()).marks, 2 * MARKS_EACH * all.length - retracting.length);
    for (const author of retracting.filter((other) => other !== member)) {
      await eventually("the retracted mark is erased", () => !member.holds(query(author, "first", 0)));
    }
    assert.match(member.log, /^Serving .*\n$/);
  }
});
