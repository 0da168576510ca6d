import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bin, Profile, run } from "../support/profile.mjs";
import { result, search } from "../support/searches.mjs";

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

async function lab(...args) {
  const { status, stdout, stderr } = await run(bin("waymark-lab"), [...args, "--json"]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test("the lab answers each search as its member would, and measures the answers", async (t) => {
  const folder = new Profile(t);
  const out = join(folder.scratch, "out");
  const asks = ["finder", "other"].map((member) => ({ id: member, member, ...search("link order") }));
  folder.file(
    "history.jsonl",
    jsonLines([{ id: "h", member: "finder", ...search("link order", [result(3), 90]) }]),
  );
  folder.file("searches.jsonl", jsonLines(asks));
  folder.file("topics.tsv", "finder\tt\nother\tt\n");
  folder.file("grades.tsv", `t\t${result(3)}\t1\n`);
  folder.file("clicked.tsv", `finder\t${result(3)}\n`);

  assert.deepEqual(await lab("rerank", folder.scratch, "--out", out), {
    waymark: { ndcg_at_10: 1, click_mrr: 1 },
    engine: { ndcg_at_10: 0.5, click_mrr: 0.3333 },
  });
  await lab("rerank", folder.scratch, "--leave-out", "--out", out);
  const firsts = readFileSync(out, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).urls[0]);
  assert.deepEqual(firsts, [result(1), result(3)]);

  const ndcg = async (...options) =>
    (await lab("rerank", folder.scratch, "--out", out, ...options)).waymark.ndcg_at_10;
  assert.equal(await ndcg("--set", "blend.engine=100", "--set", "blend.likeness=0"), 0.5);
  // No page has the query's words, so nothing leaves, and only the finder gains.
  assert.equal(await ndcg("--cut"), 0.75);
  for (const baseline of ["ebay", "peertrust", "powertrust"])
    assert.equal(await ndcg("--baseline", baseline), 1);
});

test("the lab predicts a rating from those who have agreed", async (t) => {
  const folder = new Profile(t);
  const tastes = { me: [4, 1], alike: [4, 1], unlike: [1, 4] };
  const lines = Object.entries(tastes).flatMap(([user, ratings]) =>
    Array.from({ length: 20 }, (_, item) => `${user} film${item} ${ratings[item % 2]}\n`),
  );
  const train = folder.file("train", `${lines.join("")}alike new 4\nunlike new 1\n`);
  const out = join(folder.scratch, "out");
  const predict = async (...options) => {
    await lab(
      "ratings",
      train,
      folder.file("trust", ""),
      folder.file("pairs", "me new\n"),
      "--out",
      out,
      ...options,
    );
    return Number(readFileSync(out, "utf8"));
  };
  assert.ok((await predict()) > 3);
  assert.ok(Math.abs((await predict("--set", "trust.enabled=0", "--set", "trust.expertise=1")) - 2.5) < 0.1);
});

test("the lab scores session boundaries", async (t) => {
  const folder = new Profile(t);
  const rows = ["a", "b", "c"].map((id) => ({ id, member: "m", ...search(`${id}${id}${id}`) }));
  folder.file("searches.jsonl", jsonLines(rows));
  folder.file("labels.tsv", "a\t1\nb\t1\nc\t2\n");
  const figures = await lab("sessions", folder.scratch, "--out", join(folder.scratch, "out"));
  assert.deepEqual(figures, { searches: 3, sessions: 3, missions: 3, boundary_f1: 0.6667 });
});

test("the speed benchmark runs both sides on the marks that it stored", async (t) => {
  const log = new Profile(t).file("log", jsonLines([{ query: "link order" }, { query: "pancake recipe" }]));
  const figures = await lab("rerank-speed", log, "--marks", "500", "--members", "5", "--searches", "20");
  assert.deepEqual([figures.marks, figures.members, figures.fts5_marks_fetched], [500, 6, 100]);
  assert.ok(figures.results_with_reasons > 1);
});

test("the lab runs schedules, and tells the story of a single one", async () => {
  const figures = await lab("schedules", "--count", "5", "--seed", "1000");
  assert.deepEqual([figures.schedules, figures.failures], [5, []]);
  assert.ok(figures.happenings.join > 0);
  assert.match((await run(bin("waymark-lab"), ["schedules"])).stderr, /join node1 through node0/);
});

test("the gossip benchmarks move the marks that they count", async (t) => {
  const log = new Profile(t).file("log", jsonLines([{ query: "link order" }, { query: "pancake recipe" }]));
  const measure = (part) => lab("gossip", part, log, "--marks", "1000", "--members", "8");

  const intake = await measure("intake");
  assert.deepEqual([intake.marks, intake.members], [1000, 9]);
  assert.ok(intake.results_with_reasons > 1);

  const exchange = await measure("exchange");
  assert.ok(exchange.in_step.bytes > 100 && exchange.in_step.bytes < 1000, JSON.stringify(exchange));
  assert.equal(exchange.of_any_day[100].moved, 100);

  const spread = await measure("spread");
  assert.ok(spread.in_rounds.mean_rounds <= Math.log2(8) + 3);
  assert.ok(spread.in_rounds.mean_copies >= 1 && spread.in_rounds.mean_copies < 1.5);

  const flood = await measure("flood");
  assert.deepEqual([flood.valid.marks_taken, flood.forged.marks_taken], [1000, 0]);

  assert.equal((await measure("roster")).members, 8);
  assert.ok((await measure("erasure")).large_removal.marks >= 500);
});
