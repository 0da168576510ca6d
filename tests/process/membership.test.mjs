import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { test } from "node:test";
import { Profile, until } from "../support/profile.mjs";
import { result, search, share, top } from "../support/searches.mjs";
import { founder, invitation, LISTEN, member } from "../support/team.mjs";

const poolOf = async (profile) => (await profile.json("pool", "list")).pools[0];
const sync = async (...profiles) => {
  for (const profile of profiles) await profile.json("pool", "sync");
};
const states = async (profile) =>
  Object.fromEntries((await profile.json("pool", "members")).members.map((one) => [one.name, one.state]));

async function lifts(profile, query) {
  return (await top(profile, query)).url !== result(1);
}

test("a removed member drops the replica, gets nothing more, and can still retract", async (t) => {
  const hub = await founder(t);
  const [leaver, stayer] = [await member(t, hub, "leaver"), await member(t, hub, "stayer")];
  await share(leaver, search("zebrafish", [result(6), 90]));
  await share(stayer, search("quokka", [result(7), 90]));
  await sync(leaver, stayer, leaver);
  assert.ok(leaver.holds("quokka"));

  await assert.rejects(stayer.json("pool", "remove", "leaver", "--yes"), /only an administrator/);
  await assert.rejects(hub.json("pool", "remove", "nobody", "--yes"), /no member of team/);
  await assert.rejects(hub.json("pool", "remove", "leaver"), /nothing was changed/);
  assert.deepEqual(await hub.json("pool", "remove", "leaver", "--yes"), {
    removed: ["leaver"],
    erased: 0,
    unreached: [],
  });
  await until("it has learnt", async () => (await poolOf(leaver)).state === "removed");
  await until("the replica is gone", () => !leaver.holds("quokka"));
  assert.equal(await lifts(leaver, "quokka"), false);
  await assert.rejects(invitation(leaver), /you were removed from team/);

  await share(hub, search("axolotl", [result(8), 90]));
  await sync(leaver, stayer);
  assert.ok(!leaver.holds("axolotl"));
  assert.ok(await lifts(stayer, "zebrafish"));
  await leaver.json("forget", "--query", "zebrafish");
  await until("it is erased everywhere", () => !hub.holds("zebrafish") && !stayer.holds("zebrafish"));
});

test("a second administrator removes a branch, with its marks, while the founder is away", async (t) => {
  const first = await founder(t);
  const deputy = await member(t, first, "deputy", ...LISTEN);
  const spammer = await member(t, deputy, "spammer");
  const puppet = await member(t, spammer, "puppet");
  await first.json("pool", "admin", "deputy");
  await first.json("stop");
  await share(puppet, search("zebrafish", [result(6), 90]));
  await sync(puppet);
  await assert.rejects(deputy.json("pool", "remove", "founder", "--yes"), /senior to you/);
  assert.deepEqual(await deputy.json("pool", "remove", "spammer", "--invitees", "--erase-marks", "--yes"), {
    removed: ["spammer", "puppet"],
    erased: 1,
    unreached: ["founder"],
  });
  await sync(first);
  assert.deepEqual(await states(first), {
    founder: "member",
    deputy: "member",
    spammer: "removed",
    puppet: "removed",
  });
  assert.ok(!first.holds("zebrafish") && !deputy.holds("zebrafish"));
  assert.match(
    (await first.run(["pool", "members"])).stdout,
    /deputy: administrator.*\n\w+ {6}spammer: removed/,
  );
});

test("leaving asks about the marks, works offline, and a former member can join again", async (t) => {
  const hub = await founder(t);
  const [keeper, eraser] = [await member(t, hub, "keeper"), await member(t, hub, "eraser")];
  await share(keeper, search("zebrafish", [result(6), 90]));
  await share(eraser, search("quokka", [result(7), 90]));
  await sync(eraser);
  await assert.rejects(keeper.json("pool", "leave"), /--erase-marks or --keep-marks/);
  const left = await keeper.json("pool", "leave", "--keep-marks");
  assert.deepEqual([left.state, left.undelivered], ["left", false]);
  assert.ok(!keeper.holds("quokka"));

  await hub.json("stop");
  assert.equal((await eraser.json("pool", "leave", "team", "--erase-marks")).undelivered, true);
  await eraser.kill();
  await hub.json("status");
  await until("the departure is delivered", async () => !(await poolOf(eraser)).undelivered);
  await until("the marks are erased", () => !hub.holds("quokka"));
  assert.ok(await lifts(hub, "zebrafish"));

  await keeper.json("pool", "join", await invitation(hub), "--me", "keeper");
  assert.equal((await states(hub)).keeper, "member");
  await keeper.json("forget", "--query", "zebrafish");
  await until("the old key has retracted", () => !hub.holds("zebrafish"));
});

test("the only listener's departure reaches those who dial it", async (t) => {
  const hub = await founder(t);
  const other = await member(t, hub, "other");
  await share(hub, search("zebrafish", [result(6), 90]));
  const away = await member(t, hub, "away");
  await away.json("stop");
  await sync(other);
  assert.equal((await hub.json("pool", "leave", "--erase-marks")).undelivered, false);
  assert.equal((await states(other)).founder, "left");
  await until("it is erased", () => !other.holds("zebrafish"));
  await sync(away);
  await until("it is erased for the one who was away", () => !away.holds("zebrafish"));
  await until("the listener closes", async () => (await poolOf(hub)).addresses.length === 0);
});

test("a former member with nothing to deliver has no network socket", async (t) => {
  const hub = await founder(t);
  const former = await member(t, hub, "former", ...LISTEN);
  const { pid } = await former.json("status");
  const networkSockets = () => {
    const local = readFileSync("/proc/net/unix", "utf8");
    return readdirSync(`/proc/${pid}/fd`).filter((fd) => {
      try {
        const inode = /^socket:\[(\d+)\]/.exec(readlinkSync(`/proc/${pid}/fd/${fd}`))?.[1];
        return (
          inode &&
          !local.includes(` ${inode}`) &&
          !readFileSync("/proc/net/netlink", "utf8").includes(` ${inode}`)
        );
      } catch {
        return false;
      }
    }).length;
  };
  assert.notEqual(networkSockets(), 0);
  await former.json("pool", "leave", "--keep-marks");
  await until("its sockets are closed", () => networkSockets() === 0);
});

test("opening a pool withholds marks from newcomers until their author agrees", async (t) => {
  const hub = await founder(t);
  const author = await member(t, hub, "author");
  await share(author, search("zebrafish", [result(6), 90]));
  await assert.rejects(invitation(hub, "--reusable"), /team is closed/);
  await assert.rejects(hub.json("pool", "open"), /nothing was changed/);
  await hub.json("pool", "open", "--yes");
  const { invite, id } = await hub.json("pool", "invite", "--reusable");
  const strangers = [new Profile(t), new Profile(t)];
  for (const stranger of strangers)
    assert.equal((await stranger.json("pool", "join", invite)).withheld, false);
  await sync(author, ...strangers);
  assert.ok(!strangers[0].holds("zebrafish"));
  assert.match((await author.run(["status"])).stdout, /withheld.*\n.*waymark pool agree/);
  await assert.rejects(share(author, search("quokka", [result(7), 90])), /pool agree/);

  await author.json("pool", "agree", "--yes");
  await until("it arrives", () => lifts(strangers[0], "zebrafish"));
  assert.equal((await hub.json("pool", "invitations")).invitations[0].used, 2);
  await hub.json("pool", "revoke", id);
  await assert.rejects(new Profile(t).json("pool", "join", invite), /revoked/);
});

test("a newcomer gets in through another member while the inviter, who listens, is asleep", async (t) => {
  const inviter = await founder(t);
  await member(t, inviter, "server", ...LISTEN);
  const { invite, doors } = await inviter.json("pool", "invite");
  assert.deepEqual(doors, ["founder", "server"]);
  const { pid } = await inviter.json("status");
  process.kill(pid, "SIGSTOP");
  try {
    assert.equal((await new Profile(t).json("pool", "join", invite)).members, 3);
  } finally {
    process.kill(pid, "SIGCONT");
  }
});

test("a second device joins as the same member, and can be unlinked", async (t) => {
  const hub = await founder(t);
  const desk = await member(t, hub, "owner");
  const laptop = new Profile(t);
  const joined = await laptop.json("pool", "join", await invitation(desk, "--device"));
  assert.deepEqual([joined.me, joined.members], ["owner", 2]);
  await share(laptop, search("zebrafish", [result(6), 90]));
  await share(hub, search("quokka", [result(7), 90]));
  await sync(laptop, desk);
  assert.match((await top(hub, "zebrafish")).reasons[0], /^Served owner/);
  assert.match((await top(desk, "zebrafish")).reasons[0], /you on another device/);

  const { devices } = (await desk.json("pool", "members")).members.find((one) => one.me);
  await desk.json("pool", "unlink", devices.find((device) => !device.this).id);
  await until("it has dropped the replica", () => !laptop.holds("quokka"));
  assert.equal((await states(hub)).owner, "member");
});

test("muting a member or a site is local, lasts, and can be undone", async (t) => {
  const me = await founder(t);
  const noisy = await member(t, me, "noisy");
  await share(noisy, search("zebrafish", [result(6), 90]), search("quokka", [result(7), 90]));
  await sync(noisy);
  const heard = async () => [await lifts(me, "zebrafish"), await lifts(me, "quokka")];
  await me.json("pool", "mute", "--site", result(6));
  assert.deepEqual(await heard(), [false, true]);
  await me.json("pool", "mute", "noisy");
  await me.kill();
  assert.deepEqual(await heard(), [false, false]);
  assert.equal((await me.json("pool", "sync")).sent, 0);
  assert.deepEqual(await me.json("pool", "mute", "noisy", "--undo"), { members: [], sites: ["r6.example"] });
  assert.deepEqual(await heard(), [false, true]);
});

test("two pools of one profile have no key, member or mark in common", async (t) => {
  const both = await founder(t);
  const colleague = await member(t, both, "colleague");
  await share(colleague, search("zebrafish", [result(6), 90]));
  await sync(colleague);
  await both.json("pool", "create", "club", "--me", "alias", ...LISTEN);
  const friend = new Profile(t);
  await friend.json("pool", "join", (await both.json("pool", "invite", "club")).invite, "--me", "friend");
  await sync(both, friend, colleague);
  const keys = (await colleague.json("pool", "members")).members
    .flatMap((one) => [one, ...one.devices])
    .map(({ id }) => Buffer.from(id, "hex"));
  assert.equal(keys.filter(colleague.holds, colleague).length, 4);
  const { addresses } = await poolOf(both);
  assert.deepEqual(
    [...keys, ...addresses, "zebrafish", "colleague", "founder"].filter(friend.holds, friend),
    [],
  );
});

test("a profile restored from a backup takes up its later marks, retractions and card", async (t) => {
  const hub = await founder(t);
  const author = await member(t, hub, "author");
  await share(author, search("zebrafish", [result(6), 90]));
  await sync(author);
  await author.json("stop");
  const backup = `${author.scratch}/backup`;
  cpSync(author.home, backup, { recursive: true });

  await author.json("forget", "--query", "zebrafish");
  await share(author, search("quokka", [result(7), 90]));
  await author.json("pool", "listen", "127.0.0.1:0");
  await author.json("stop");
  rmSync(author.home, { recursive: true });
  cpSync(backup, author.home, { recursive: true });

  await share(author, search("axolotl", [result(8), 90]));
  await sync(author, author);
  assert.ok(!hub.holds("zebrafish"));
  assert.deepEqual([await lifts(hub, "quokka"), await lifts(hub, "axolotl")], [true, true]);
  await until(
    "its card says what is so",
    async () => (await hub.json("pool", "members")).members[1].addresses.length === 0,
  );
  await author.json("forget", "--query", "quokka");
  await until("the mark that came back is retracted", () => !hub.holds("quokka"));
});
