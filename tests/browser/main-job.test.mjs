import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  copyText,
  follow,
  frameShowing,
  goBack,
  inFront,
  shows,
  textOf,
  titlesOn,
  until,
} from "./support/member.mjs";
import { numberedResults } from "./support/pages.mjs";
import { formPool, setting } from "./support/suite.mjs";

const A_QUERY = "sqlite database is locked wal mode";
const B_QUERY = "why is my sqlite database locked";
const PRIVATE_QUERY = "birthday present for a beekeeper";

const RESULTS = [
  [
    "https://quick-fixes.example/database-errors",
    "Ten database errors and how to fix them",
    "Restart, reinstall, and eight more things to try.",
  ],
  [
    "https://reference.example/sqlite/result-codes",
    "Result and error codes",
    "The meaning of each numeric code, from OK to WARNING.",
  ],
  [
    "https://forum.example/t/locked-again",
    "Database is locked, again",
    "Same problem here. Did anybody find the cause?",
  ],
  [
    "https://tutorials.example/sqlite/intro",
    "Getting started with SQLite",
    "Create a table, insert rows and run a first query.",
  ],
  [
    "https://hosting.example/blog/scale",
    "When to outgrow an embedded database",
    "Signs that it is time to move to a server.",
  ],
  [
    "https://notes.example/begin-immediate",
    "A busy timeout is not enough: use BEGIN IMMEDIATE",
    "A read transaction that turns into a write fails at once, whatever the timeout.",
  ],
  [
    "https://videos.example/watch/locks",
    "File locks explained in five minutes",
    "Shared, reserved, pending and exclusive.",
  ],
].map(([url, title, snippet]) => ({ url, title, snippet }));
const [BOUNCED, ANSWER] = [RESULTS[0], RESULTS[5]];
const linkTo = ({ url }) => `main a[href="${url}"]`;

for (const [aKind, bKind] of [
  ["chromium", "firefox"],
  ["firefox", "chromium"],
]) {
  test(`a search in ${aKind} re-ranks another member's result page in ${bKind}`, async (t) => {
    const { web, newDesk } = await setting(t);
    const [a, b] = [newDesk(aKind), newDesk(bKind)];
    await formPool(a.profile, "colleague", b.profile, "laptop-b");
    await (await a.start()).consent();

    const search = web.search(A_QUERY, RESULTS);
    const tab = await a.open(search);
    await follow(tab, linkTo(BOUNCED), BOUNCED.url);
    await inFront(tab);
    await goBack(tab, search);
    await follow(tab, linkTo(ANSWER), ANSWER.url);
    await tab.mouse.wheel({ deltaY: 40 });
    await copyText(tab);
    const [gift] = numberedResults("smoker");
    const other = await a.open(web.search(PRIVATE_QUERY, [gift]));
    await follow(other, linkTo(gift), gift.url);
    await copyText(other);
    await a.drain();

    const { marks } = await a.profile.json("outbox", "list");
    assert.deepEqual(marks.map(({ query, url, weight }) => [url, query, Math.sign(weight)]).sort(), [
      [ANSWER.url, A_QUERY, 1],
      [BOUNCED.url, A_QUERY, -1],
      [gift.url, PRIVATE_QUERY, 1],
    ]);

    const hostAndPath = ({ url }) => url.replace("https://", "");
    const traces = [
      A_QUERY,
      PRIVATE_QUERY,
      ...[...RESULTS, gift].flatMap((page) => [hostAndPath(page), page.title]),
    ];
    const tracesAtB = async () => {
      await b.profile.json("pool", "sync");
      return traces.filter((trace) => b.profile.holds(trace));
    };
    assert.deepEqual(await tracesAtB(), []);

    const outbox = await a.screen("outbox");
    const approve = await until("the mark", () => outbox.$(`.mark:has(a[href="${ANSWER.url}"]) .approve`));
    await approve.click();
    await shows(outbox, /2 waiting/);
    assert.deepEqual(await tracesAtB(), [A_QUERY, hostAndPath(ANSWER), ANSWER.title]);

    await (await b.start()).consent();
    const page = await b.reranked(web.search(B_QUERY, RESULTS, { extras: false }));
    assert.deepEqual(
      await titlesOn(page),
      [ANSWER, ...RESULTS.filter((result) => result !== ANSWER)].map(({ title }) => title),
    );
    assert.match(await textOf(await frameShowing(page, /Moved up/)), /colleague/);

    if (process.env.WAYMARK_SCREENSHOT && bKind === "chromium") {
      await frameShowing(page, /reordered/);
      await page.setViewport({ width: 740, height: 468, deviceScaleFactor: 2 });
      await page.screenshot({
        path: fileURLToPath(new URL("../../docs/images/reranked.png", import.meta.url)),
      });
    }
  });
}
