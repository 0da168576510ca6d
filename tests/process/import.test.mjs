import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { problemsOf, records } from "../support/histories.mjs";
import { Host } from "../support/host.mjs";
import { bin, Profile, run } from "../support/profile.mjs";
import { result, search, top } from "../support/searches.mjs";

const searches = [
  search("cmake link order", [result(1), 3], [result(6), 140]),
  search("café größe", [result(2), null]),
];
const lines = searches.map((one) => JSON.stringify(one));
const clean = `${lines.join("\n")}\n`;

test("a log gives sessions and marks, once", async (t) => {
  const profile = new Profile(t);
  const counts = { pages: 0, bookmarks: 0, blocked: 0, skipped: 0, problems: [] };
  assert.deepEqual(await profile.import(...searches), { ...counts, searches: 2, visits: 3, repeated: 0 });
  assert.deepEqual(await profile.import(...searches), { ...counts, searches: 0, visits: 0, repeated: 5 });
  const { sessions } = await profile.json("sessions");
  assert.deepEqual(
    sessions[1].searches[0].pages.map(({ url, weight, seconds }) => [url, Math.sign(weight), seconds]),
    [
      [result(1), -1, 3],
      [result(6), 1, 140],
    ],
  );
  assert.equal((await profile.json("sessions", "--since", searches[1].time)).total, 1);
  assert.equal((await top(profile, "link order")).url, result(6));
});

test("a log reads the same however it was saved", async (t) => {
  const reference = new Profile(t);
  await reference.import(...searches);
  const expected = await reference.json("sessions");
  for (const [name, content] of Object.entries({
    "windows.txt": `\ufeff${lines.join("\r\n\r\n")}`,
    "utf-16.txt": Buffer.from(`\ufeff${clean}`, "utf16le"),
    "array.json": JSON.stringify(searches, null, 2),
    "old mac": lines.join("\r"),
    "zipped.jsonl": gzipSync(clean),
    "two parts.gz": Buffer.concat(lines.map((line) => gzipSync(`${line}\n`))),
    reversed: [...lines].reverse().join("\n"),
    "other times": clean.replaceAll(/T(\d\d:\d\d:\d\d)\.000Z/g, " $1+00:00"),
    "-": clean,
  })) {
    const profile = new Profile(t);
    if (name !== "-") profile.file(name, content);
    const { status, stderr } = await profile.run(["import", name], { input: content, cwd: profile.scratch });
    assert.deepEqual([name, status, stderr], [name, 0, ""]);
    assert.deepEqual(await profile.json("sessions"), expected, name);
  }
});

test("each bad record is named, and costs nothing else", async (t) => {
  const profile = new Profile(t);
  const badClick = search("partly good", ["javascript:void(0)", 5], [result(3), -1], [result(4), 60]);
  const badTime = { ...search("when"), time: "01/02/2026" };
  const log = ["{oops", lines[0], '{"time":"2026-01-05"}', JSON.stringify(badClick), JSON.stringify(badTime)];
  const report = await profile.json("import", profile.file("log", log.join("\n")));
  assert.deepEqual([report.searches, report.visits, report.skipped], [2, 3, 5]);
  assert.match(
    problemsOf(report).replaceAll(/line (\d):/g, "$1"),
    /^1 not valid JSON.*\n3 query is missing\n4 clicks\[0\]\.url.*\n4 clicks\[1\]\.dwell.*\n5 time.*01\/02\/2026/,
  );
});

test("a file that is no log, or is cut short, gets an error that names it", async (t) => {
  const profile = new Profile(t);
  await assert.rejects(
    profile.json("import", profile.file("a.csv", "query,time\nx,y\n")),
    /a\.csv is not a browser's history/,
  );
  await assert.rejects(
    profile.json("import", profile.file("a.json", JSON.stringify(searches, null, 2).slice(0, -9))),
    /a\.json .*not valid JSON at line \d\d+, column/,
  );
  await assert.rejects(profile.json("import", profile.file("b.json", '{"a":1}')), /b\.json holds no page/);
  await assert.rejects(profile.json("import", profile.file("a.zip", "PK\x03\x04")), /ZIP archive; unpack/);
  await assert.rejects(profile.json("import", profile.scratch), /cannot read.*directory/);
  await assert.rejects(
    profile.json("import", profile.file("long", `{"${"x".repeat(17 << 20)}`)),
    /line 1 of .*long.*16 MiB/,
  );
  await assert.rejects(
    profile.json("import", profile.file("cut.gz", gzipSync(clean).subarray(0, -12))),
    /cut\.gz.*end of file/,
  );
  assert.equal((await profile.json("status")).searches, 1);
});

test("blocked sites and credentials stay out of an import", async (t) => {
  const profile = new Profile(t);
  const { visits, blocked } = await profile.import(
    search(
      "q",
      ["https://mail.google.com/canary-one", 60],
      ["https://me:canary-two@a.example/?token=canary-three", 60],
    ),
  );
  assert.deepEqual([visits, blocked], [1, 1]);
  assert.ok(!profile.holds("canary"));
});

test("pages may be mixed with searches, and a newer text replaces an older one", async (t) => {
  const profile = new Profile(t);
  const page = (text, time) => ({ url: "https://a.example/", title: "A", text, time });
  const report = await profile.import(page("old", "2026-01-01"), searches[0], { url: "https://b.example/" });
  assert.deepEqual([report.pages, report.searches, problemsOf(report)], [1, 1, "line 3: text is missing"]);
  const { pages, repeated } = await profile.import(page("new", "2026-03-01"), page("older", "2025-01-01"));
  assert.deepEqual([pages, repeated, (await records(profile, "page"))[0].text], [1, 1, "new"]);
});

test("every skipped record is named, however many there are", async (t) => {
  const profile = new Profile(t);
  const path = profile.file("log", clean + "bad\n".repeat(1000));
  assert.equal((await profile.json("import", path)).problems.length, 1000);
  assert.equal((await profile.run(["import", path])).stderr.match(/^.*log: line \d+: /gm).length, 1000);
  const host = new Host(t, profile);
  assert.equal((await host.call("import", { path })).problems.length, 100);
  assert.deepEqual(host.inbox, []);
  await host.call("import", { path, progress: true });
  assert.equal(host.inbox.flatMap(({ params }) => params.report.problems).length, 1000);
  assert.deepEqual([host.inbox.at(-1).method, host.inbox.at(-1).params.share], ["import.progress", 1]);

  const command = `'${bin("waymark")}' import '${path}'`;
  const { stdout } = await run("script", ["-qec", command, "/dev/null"], { env: profile.env });
  assert.match(stdout, /\[K *\d+% {2}\d+ visits.*\r[\s\S]*Skipped: 1000 records/);
});

test("a bad file does not keep the others out", async (t) => {
  const profile = new Profile(t);
  const { status, stdout, stderr } = await profile.run([
    "import",
    profile.file("bad", "x"),
    profile.file("log", clean),
  ]);
  assert.equal(status, 1);
  assert.match(stderr + stdout, /bad is not.*\nImported 3 visits, 2 searches/);
});
