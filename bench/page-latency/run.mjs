// Times re-ranking as a result page sees it, in real Chromium with the real extension, host and agent.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launch } from "../../tests/browser/support/browser.mjs";
import { searchUrl } from "../../tests/browser/support/pages.mjs";
import { startWeb } from "../../tests/browser/support/web.mjs";
import { Profile } from "../../tests/support/profile.mjs";
import { plainPage, realisticPage } from "./page.mjs";

const USAGE =
  "usage: run.mjs [--home PROFILE --cases FILE] [--loads N] [--search-ms N] [--scripted] [--plain]";
const WARM_UP_LOADS = 3;
/** People pause between searches, so one load's frames and events do not run into the next. */
const PAUSE_MS = 1500;

const text = { type: "string" };
const flag = { type: "boolean" };
const { values } = parseArgs({
  options: { home: text, cases: text, loads: text, "search-ms": text, scripted: flag, plain: flag },
});
const loads = Number(values.loads ?? 100);
/** How long the engine takes between the page's header and its results. */
const searchMs = Number(values["search-ms"] ?? 200);
if ((values.home && !values.cases) || !(loads >= 1 && searchMs >= 0)) {
  console.error(USAGE);
  process.exit(2);
}

const makePage = values.plain ? plainPage : realisticPage;
const profile = new Profile();
if (values.home) profile.home = profile.env.WAYMARK_HOME = resolve(values.home);

function madeUpCases() {
  return Array.from({ length: 50 }, (_, topic) => ({
    query: `topic${topic} subject${topic}`,
    results: Array.from({ length: 10 }, (_, rank) => ({
      url: `https://site${rank}.example/${topic}`,
      title: `Page ${rank} about topic ${topic}`,
    })),
  }));
}

/** A past in which each search ended at its sixth result. */
function importPast(cases) {
  const searches = cases.map(({ query, results }, at) => {
    const time = new Date(Date.now() - (at + 1) * 3_600_000).toISOString();
    return { time, query, results, clicks: [{ url: results.slice(0, 6).at(-1).url, time, dwell: 120 }] };
  });
  return profile.import(...searches);
}

/** As Google and Bing do: the results come in the page's HTML, and more of the page follows them. */
async function loadStreamed(page, web, search) {
  const { header, upToResults, rest, script } = makePage(search);
  const address = web.page(searchUrl(search.query), async (response) => {
    response.writeHead(200, { "content-type": "text/html" }).write(header);
    await sleep(searchMs);
    response.end(`${upToResults}<script>startClock()</script>${rest}${script}`);
  });
  await page.goto(address);
}

/** As DuckDuckGo does: a script puts the results into a page that has loaded. */
async function loadScripted(page, web, search) {
  const { header, upToResults, rest, script } = makePage(search);
  await page.goto(web.page(searchUrl(search.query), header + script));
  await sleep(searchMs);
  await page.evaluate((html) => {
    document.body.insertAdjacentHTML("beforeend", html);
    window.startClock();
  }, upToResults + rest);
}

/** The latency of each load in milliseconds; null where the page stayed as it was. */
async function measure(cases, web, { browser, origin, install }) {
  await install();
  const page = await (
    await browser.waitForTarget((target) => target.url() === `${origin}/welcome.html`)
  ).page();
  await page.waitForSelector("#agent", { timeout: 0 });
  await page.locator("#consent").click();
  await page.waitForSelector("#consented");
  const latencies = [];
  for (let load = 0; load < WARM_UP_LOADS + loads; load++) {
    const search = cases[load % cases.length];
    await (values.scripted ? loadScripted : loadStreamed)(page, web, search);
    await sleep(PAUSE_MS); // Asking at once would keep the page busy while its clock runs.
    latencies.push(await page.evaluate(() => window.latency));
  }
  return latencies.slice(WARM_UP_LOADS);
}

const cases = values.cases
  ? readFileSync(values.cases, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
  : madeUpCases();
const web = await startWeb();
let chromium;
try {
  if (!values.home) await importPast(cases);
  await profile.json("rerank", cases[0].query, cases[0].results[0].url); // Returns once the agent has loaded the profile.
  chromium = await launch("chromium", {
    folder: profile.scratch,
    home: profile.home,
    port: web.port,
    networkEnabled: false,
  });
  const times = (await measure(cases, web, chromium)).filter((ms) => ms !== null).sort((a, b) => a - b);
  const percentile = (share) => Math.round(times[Math.ceil(share * times.length) - 1] * 10) / 10;
  const page_bytes = Buffer.byteLength(Object.values(makePage(cases[0])).join(""));
  console.log(
    JSON.stringify({
      loads,
      reranked: times.length,
      p50_ms: percentile(0.5),
      p95_ms: percentile(0.95),
      page_bytes,
    }),
  );
} finally {
  await chromium?.browser.close();
  web.close();
  await profile.remove(); // Stops the agent; a profile given with --home is not in the scratch folder.
}
