import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { ENGINES, numberedResults, resultPage, searchUrl } from "../browser/support/pages.mjs";
import { importSource, parsePage } from "./source.mjs";

const { engineAt } = await importSource("engines/rules.ts");
const { readQuery, readResults } = await importSource("engines/read.ts");
const { reorder } = await importSource("content/reorder.ts");
const { arrange } = await importSource("background/arrange.ts");

const RESULTS = numberedResults("topic", 5);

function open(engine, html = ENGINES[engine].list(RESULTS.map(ENGINES[engine].entry), true)) {
  const url = searchUrl("topic", engine);
  const document = parsePage(html, url);
  return { document, read: () => readResults(document, engineAt(url)) };
}

for (const engine of Object.keys(ENGINES)) {
  test(`${engine}: reads the organic results, and no advertisement or widget`, () => {
    assert.deepEqual(
      open(engine)
        .read()
        .map(({ block: _, ...result }) => result),
      RESULTS,
    );
  });

  test(`${engine}: reorders around what is not a result, and undoes it exactly`, () => {
    const { document, read } = open(engine);
    const sent = document.body.innerHTML;
    const headings = () => [...document.querySelectorAll("h2, h3")].map((heading) => heading.textContent);
    const others = () => headings().map((text) => (text.startsWith("Result") ? "" : text));
    const before = others();
    const places = [{ index: 4, card: "a" }, { card: "b" }, ...[1, 0, 3, 2].map((index) => ({ index }))];
    const frame = (kind) => Object.assign(document.createElement("aside"), { className: kind });

    const undo = reorder(
      read().map(({ block }) => block),
      { places, summary: "c" },
      frame,
    );
    assert.deepEqual(
      read().map(({ url }) => url),
      [4, 1, 0, 3, 2].map((index) => RESULTS[index].url),
    );
    assert.deepEqual(others(), before);
    assert.deepEqual(
      [...document.querySelectorAll("aside, .organic")].slice(0, 5).map(({ className }) => className),
      ["summary", "reasons", "organic", "added", "organic"],
    );
    undo();
    assert.equal(document.body.innerHTML, sent);
  });
}

test("Google's results are found by structure when every class is renamed", () => {
  const result = (href) =>
    `<section><div><a href="${href}"><h3>T</h3></a></div><h3><a href="https://sitelink.example/">S</a></h3></section>`;
  const hrefs = ["https://a.example/", "/url?q=https://b.example/", "/search?q=more", "/aclk?adurl=x"];
  const results = open("google", `<div id="rso"><div>${hrefs.map(result).join("")}</div></div>`).read();
  assert.deepEqual(
    results.map(({ url, block }) => [url, block.localName]),
    [
      ["https://a.example/", "section"],
      ["https://b.example/", "section"],
    ],
  );
});

test("a posted query is what the engine sent back, not what has been typed since", () => {
  const url = "https://html.duckduckgo.com/html/";
  const document = parsePage(resultPage("duckduckgoHtml", "sent", RESULTS), url);
  document.querySelector("input").value = "typed";
  assert.equal(readQuery(document, engineAt(url)), "sent");
});

test("results that the agent did not rank keep their places, and at most three pages are added", () => {
  const ranking = [..."c1a234"].map((url) => ({ url, added: /\d/.test(url) }));
  const placed = arrange([..."abca"], ranking).map(({ index, ranked }) => index ?? ranked.url);
  assert.deepEqual(placed, [2, "1", 1, "2", "3", 0, 3]);
});

test("read-results reads a gzipped page relative to the caller, and says when it cannot", (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "waymark-read-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "page.html.gz"), gzipSync(resultPage("bing", "topic", RESULTS)));
  writeFileSync(join(cwd, "empty.html"), "<p>No results");
  const prefix = fileURLToPath(new URL("../../extension", import.meta.url));
  const run = (file) =>
    spawnSync(
      "npm",
      ["--prefix", prefix, "run", "-s", "read-results", "--", file, searchUrl("topic", "bing")],
      { cwd, encoding: "utf8" },
    );

  assert.deepEqual(
    JSON.parse(run("page.html.gz").stdout),
    RESULTS.map(({ url, title }) => ({ url, title })),
  );
  assert.deepEqual(JSON.parse(run("empty.html").stdout), []);
  const missing = run("missing.html");
  assert.equal(missing.status, 1);
  assert.match(missing.stderr, /missing\.html/);
});
