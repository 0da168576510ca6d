import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bin, Profile, run } from "../support/profile.mjs";

// Tantivy is left out, because the tests must not need Rust.
const engines = ["waymark", "xapian", "fts5"];

const words = "anchor beacon compass harbour island lantern meadow orchard river summit valley".split(" ");
const hitsByQuery = {
  "zebra quagga": 2,
  "+zebras +gallop": 1,
  "+zebra gallop": 2,
  "+zebra -gallop": 1,
  '"zebra gallops"': 1,
  '"gallops zebra"': 0,
  "the quagga": 1,
  the: 10,
  okapi: 1,
  tapir: 1,
};

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

function makeCorpus(t) {
  const folder = new Profile(t);
  const paragraph = (start, step) => [0, 1, 2, 3, 4].map((at) => words[(start + at * step) % 11]).join(" ");
  const pages = Array.from({ length: 28 }, (_, at) => ({
    url: `https://example.org/${words[at % 3]}/${at}`,
    title: `About ${words[at % 11]}`,
    text: `See the ${paragraph(at, 1)} here\n\nAlso ${paragraph(at, 3)} item${at}`,
  }));
  pages.push(
    { url: "https://example.org/animals/okapi", title: "Stripes", text: "A zebra gallops" },
    { url: "https://example.org/animals/other", title: "Tapir", text: "A zebra and a quagga" },
  );
  folder.file("pages.jsonl", jsonLines(pages));
  folder.file(
    "benchmark-game-queries.jsonl",
    jsonLines(Object.keys(hitsByQuery).map((query) => ({ query }))),
  );
  return folder.scratch;
}

const speed = (args, options) => run(bin("waymark-lab"), ["speed", ...args], options);

async function figures(...args) {
  const { status, stdout, stderr } = await speed([...args, "--engines", engines.join(), "--json"]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test("every engine reads the queries alike, and finds the runs taken from the pages", async (t) => {
  const corpus = makeCorpus(t);
  const times = join(corpus, "times");
  await figures(join(corpus, "pages.jsonl"), "--pages", "30", "--times", times);
  const lines = readFileSync(times, "utf8").trim().split("\n").map(JSON.parse);
  assert.equal(lines.length, 20);
  for (const line of lines) {
    for (const engine of engines) {
      const { hits } = line[engine];
      assert.ok(line.set === "game" ? hits === hitsByQuery[line.query] : hits > 0, JSON.stringify(line));
    }
  }
});

test("grown pages are measured for each engine, and a peer's kept index is used again", async (t) => {
  const corpus = makeCorpus(t);
  const args = [corpus, "--pages", "300", "--keep", join(corpus, "kept")];
  const first = await figures(...args);
  assert.deepEqual(Object.keys(first), engines);
  for (const engine of Object.values(first)) {
    for (const key of ["p50_ms", "p99_ms", "mean_ms", "index_s"]) assert.equal(typeof engine[key], "number");
    assert.ok(engine.bytes > 0 && engine.sets.game.mean_hits > 0 && engine.sets.runs.mean_hits > 0);
    assert.deepEqual([engine.queries, engine.sampled, engine.reused], [20, false, false]);
  }
  const { fts5 } = await figures(...args, "--budget", "1e-9");
  assert.deepEqual([fts5.reused, fts5.index_s], [true, first.fts5.index_s]);
  assert.deepEqual([fts5.sampled, fts5.passes], [true, 1]);
});

test("scratch files go, whether the run ends in a table or in an error", async (t) => {
  const corpus = makeCorpus(t);
  const scratch = join(corpus, "scratch");
  mkdirSync(scratch);
  const args = [corpus, "--pages", "10", "--engines", "fts5"];
  const env = { ...process.env, TMPDIR: scratch };
  assert.match((await speed(args, { env })).stdout, /all p50_ms/);
  const failed = await speed([...args, "--times", join(corpus, "absent/times")], { env });
  assert.match(failed.stderr, /cannot write/);
  assert.deepEqual(readdirSync(scratch), []);
});

test("without cargo, Tantivy is refused with the way out", async (t) => {
  const corpus = makeCorpus(t);
  const { status, stderr } = await speed([corpus, "--pages", "10", "--engines", "tantivy"], {
    env: { PATH: corpus },
  });
  assert.equal(status, 1);
  assert.match(stderr, /needs cargo/);
});
