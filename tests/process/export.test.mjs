import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CHROMIUM_TABLES, chromiumRows, problemsOf, records, sqlite } from "../support/histories.mjs";
import { Host } from "../support/host.mjs";
import { Profile, root, run } from "../support/profile.mjs";
import { browse, result, search } from "../support/searches.mjs";

const AWKWARD = ' <a> & ]]> "q" \0\x01\r\n\t\uffff _x0041_ _x0041\x02 😀 ';

/** Changes the database behind a stopped agent's back. */
async function tamper(profile, script) {
  await profile.json("stop");
  sqlite(join(profile.home, "waymark.db"), script);
}

/** A profile with something of everything. */
async function lived(t) {
  const profile = new Profile(t);
  const host = new Host(t, profile);
  await host.call("sites.unblock", { site: "mail.google.com" });
  const live = browse("live", "link order", "https://mail.google.com/help");
  const { time } = live.events[0];
  live.events[1].results.unshift({ url: "about:blank" }, { url: result(9), rank: 0, title: AWKWARD });
  Object.assign(live.events[2], { tab: 4, window: 1, tabs: 3, windows: 1, via: "https://via.example/" });
  live.events.push(
    { id: AWKWARD, visit: "live", time, type: "text", text: AWKWARD },
    { id: "scroll", visit: "live", time, type: "scroll", depth: 1 / 3 },
    { id: "idle", visit: "live", time, type: "idle", ms: 1234 },
    ...["paste", "find", "print", "save", "bookmark", "submit", "leave", "return"].map((type) => {
      return { id: type, visit: "live", time, type };
    }),
    { id: "title", visit: "live", time, type: "title", title: "Later title" },
  );
  assert.deepEqual((await host.call("events.record", live)).rejected, []);
  await profile.import(
    search("cmake link order", [result(1), 3], [result(6), null]),
    { url: "https://blank.example/", title: "", text: " \n" },
    { url: "https://dated.example/", title: "Dated", text: "", time: "2026-01-05T09:00:00.123Z" },
  );
  await profile.json(
    "import",
    profile.file("b.html", '<DT><A HREF="https://b.example/" TAGS="t">B</A><DD>n'),
  );
  const twin = { id: 1, at: 0, url: "https://mail.google.com/help" };
  const rows = chromiumRows([twin, { id: 2, at: -60, url: "https://earlier.example/" }], time);
  await profile.json("import", sqlite(join(profile.scratch, "History"), CHROMIUM_TABLES + rows));
  await host.call("sites.block", { site: "r1.example" });
  await host.call("pause", { time: time - 1000 });
  await host.call("resume", { time: time + 1000 });
  await tamper(
    profile,
    `INSERT INTO settings VALUES ('a', 9007199254740993), ('b', 0.1), ('c', ''), ('d', x'00ff'), ('visit_days', 36500);
     INSERT INTO forgotten VALUES ('page', -9223372036854775807, 0, 9223372036854775807);`,
  );
  return profile;
}

async function exported(profile, format = "jsonl") {
  const { status, stdout, stderr } = await profile.run(["export", "--format", format]);
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout;
}

for (const format of ["jsonl", "xml"]) {
  test(`${format}: an export restores the profile, to the byte`, async (t) => {
    const [original, restored] = [await lived(t), new Profile(t)];
    const path = original.file("export", "an older one");
    const counts = await original.json("export", "--format", format, "--out", path);
    assert.deepEqual(counts, { visits: 5, searches: 2, pages: 3, bookmarks: 1 });
    assert.equal(statSync(path).mode & 0o777, 0o600);
    const text = readFileSync(path, "utf8");

    const report = await restored.json("import", path);
    assert.deepEqual(report, { ...counts, repeated: 0, blocked: 0, skipped: 0, problems: [] });
    assert.equal(await exported(restored, format), text);
    assert.equal(await exported(restored), await exported(original));
    for (const command of [["sessions"], ["sites", "list"]])
      assert.deepEqual(await restored.json(...command), await original.json(...command));
    assert.equal((await records(restored, "page"))[0].text, AWKWARD);

    const own = await original.json("import", path);
    assert.deepEqual([own.visits, own.searches, own.pages, own.bookmarks, own.skipped], [0, 0, 0, 0, 0]);
    assert.equal(await exported(original, format), text);

    const cleared = await new Host(t, restored).call("history.cleared", {
      browser: "test",
      time: Date.now(),
    });
    assert.deepEqual(cleared.hidden, [{ browser: "test", visits: 3 }]);
  });
}

test("activity XML is valid against its schema", async (t) => {
  for (const profile of [await lived(t), new Profile(t)]) {
    const input = await profile.json("export", "--format", "xml");
    const schema = join(root, "schemas/activity.xsd");
    const { status, stderr } = await run("xmllint", ["--noout", "--schema", schema, "-"], { input });
    assert.equal(status, 0, stderr);
  }
});

test("restored activity stays out of the outbox until it is asked for", async (t) => {
  const [original, member] = [new Profile(t), new Profile(t)];
  await member.json("pool", "create", "team", "--listen", "127.0.0.1:0");
  await new Host(t, original).call("events.record", browse("a", "link order", result(6)));
  await member.json("import", member.file("export", await exported(original)));
  assert.equal((await member.json("outbox", "list")).marks.length, 0);
  await member.json("outbox", "add", "--since", "2000-01-01");
  assert.equal((await member.json("outbox", "list")).marks.length, 1);
  await new Host(t, member).call("history.cleared", { browser: "test", time: Date.now() });
  assert.equal((await member.json("status")).hidden, 2);
});

test("a profile in use keeps its own rules, and takes on no retention or pause", async (t) => {
  const [original, used, empty] = [await lived(t), new Profile(t), new Profile(t)];
  await original.json("pause");
  const path = used.file("export", await exported(original));
  await used.import(search("mine"));
  await used.json("sites", "block", "mail.google.com");
  const browser = new Host(t, used);
  await browser.call("settings", { watch: true });
  assert.match(
    problemsOf(await used.json("import", path)),
    /^line \d+: .*paused.*\nline \d+: .*visit_days.*erase/,
  );
  const { paused, blocked } = (await browser.next()).params;
  assert.ok(!paused && blocked.includes("mail.google.com") && blocked.includes("r1.example"));
  assert.ok(!used.holds("Later title") && !used.holds("visit_days"));

  await empty.json("import", path);
  assert.ok((await empty.json("status")).paused);
});

test("hidden visits are not exported, nor are their texts", async (t) => {
  const profile = await lived(t);
  await tamper(profile, "UPDATE visits SET hidden = 1 WHERE uid = 'live'");
  assert.doesNotMatch(await exported(profile), /"live"|Later title|"origin":"browser"/);
});

test("XML that is cut short, declares entities or is from the future is refused", async (t) => {
  const profile = new Profile(t);
  const secret = profile.file("secret", "canary");
  const page = '<activity version="1">\n<page url="https://a.example/" origin="import">&e;</page>';
  for (const [content, words] of [
    [page, /bad is not well-formed.*line 2/],
    [`<!DOCTYPE activity [<!ENTITY e SYSTEM "file://${secret}">]>${page}</activity>`, /entities/],
    [`${page.replace('"1"', '"2"')}</activity>`, /later version/],
  ])
    await assert.rejects(profile.json("import", profile.file("bad", content)), words);
  assert.equal((await profile.json("status")).pages, 0);
});

test("an export that cannot be written says why, and leaves nothing", async (t) => {
  const profile = new Profile(t);
  for (const [options, words] of [
    [["--out", join(profile.scratch, "no/such")], /cannot write in .*no: No such/],
    [["--out", profile.scratch], /not a regular file/],
    [["--out", join(profile.home, "waymark.db")], /may not replace/],
    [["--out", "/dev/full"], /cannot write \/dev\/full/],
    [["--format", "csv"], /one of jsonl, xml/],
  ])
    await assert.rejects(profile.json("export", ...options), words);
  assert.deepEqual(readdirSync(profile.scratch), ["profile"]);
});
