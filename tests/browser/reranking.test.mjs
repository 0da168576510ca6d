import assert from "node:assert/strict";
import {
  arrived,
  clickInFrame,
  frameShowing,
  goBack,
  shows,
  textOf,
  titlesOn,
  until,
  untouched,
} from "./support/member.mjs";
import { ENGINES, numberedResults } from "./support/pages.mjs";
import { formPool, importPast, inEachBrowser } from "./support/suite.mjs";

const QUERY = "rotate nginx logs";
const RESULTS = numberedResults("logs");
const BEST = RESULTS[5];
const HOSTILE_NAME = "<b>peer</b>";
const ADDED = {
  url: "https://added.example/logs",
  title: '<img src=x onerror="document.title=1">Rotate nginx logs',
};

inEachBrowser("re-ranking", async (t, { web, desk, profile, newProfile }) => {
  const peer = newProfile();
  await formPool(peer, HOSTILE_NAME, profile, "laptop");
  const past = [BEST, ADDED].map((page) => ({ query: QUERY, page }));
  // A page is added only on good evidence: here, the peer's and one's own.
  await importPast(profile, past);
  await importPast(peer, past);
  await peer.json("outbox", "add", "--since", "7d");
  await peer.json("outbox", "approve", ...(await peer.json("outbox", "list")).marks.map(({ id }) => id));
  await profile.json("pool", "sync");
  await (await desk.start()).consent();

  const search = (options) => web.search(QUERY, RESULTS, options);
  const show = (page) => page.evaluate(() => window.show());

  const decided = (url, action) => desk.decided(url, action);

  async function assertUntouched(page) {
    assert.ok(await untouched(page));
    await page.close();
  }

  for (const engine of Object.keys(ENGINES)) {
    await t.test(`${engine}: re-ranks, and one click restores the engine's page for good`, async () => {
      const url = search({ engine });
      const page = await desk.reranked(url);
      assert.equal((await titlesOn(page))[0], BEST.title);
      const { results } = desk.eventsAt(url, "search").at(-1);
      assert.deepEqual(
        results
          .slice(0, 2)
          .map(({ rank }) => rank)
          .sort(),
        [0, 6],
      );

      await decided(url, () => clickInFrame(page, /reordered/, "button"));
      assert.ok(await untouched(page));
      await page.mouse.move(0, 0);
      await decided(url, () => page.reload());
      await assertUntouched(page);
    });
  }

  await t.test("reloading and going back show the same order without asking again", async () => {
    const url = search();
    const asked = () => desk.sent().filter(({ method }) => method === "rerank").length;
    // The deadline holds for a remembered order too, so a round counts only if each load was in time.
    const orders = await until("three loads in time", async () => {
      const page = await desk.reranked(url);
      const before = asked();
      const seen = [await titlesOn(page)];
      await decided(url, () => page.reload());
      seen.push(await titlesOn(page));
      await page.goto("https://elsewhere.example/");
      const since = Date.now();
      await goBack(page, url);
      // From the back-forward cache the page comes as it was left, and decides nothing.
      await until("an order", async () => desk.searchedSince(url, since) || page.$("waymark-frame"));
      seen.push(await titlesOn(page));
      const inTime = await page.$("waymark-frame");
      await page.close();
      return inTime && { seen, asked: asked() - before };
    });
    assert.equal(orders.seen[0][0], BEST.title);
    assert.deepEqual(orders, { seen: Array(3).fill(orders.seen[0]), asked: 0 });
  });

  await t.test("a search that the engine loads within the page is re-ranked by itself", async () => {
    const first = web.search("something else", numberedResults("else"), { engine: "bing" });
    const { entry, list } = ENGINES.bing;
    const second = search({ engine: "bing" });
    const page = await desk.reranked(second, async (tab) => {
      await decided(first, () => tab.goto(first));
      await tab.keyboard.press("Enter");
      await tab.evaluate((url) => history.pushState(null, "", url), second);
      await decided(second, () =>
        tab.$eval("main", (main, html) => main.setHTMLUnsafe(html), list(RESULTS.map(entry))),
      );
    });
    assert.equal((await titlesOn(page))[0], BEST.title);
    await page.close();
  });

  await t.test("a search that the page's script makes by itself is not re-ranked", async () => {
    const first = web.search("another thing", numberedResults("thing"), { engine: "bing" });
    const { entry, list } = ENGINES.bing;
    const second = search({ engine: "bing" });
    const page = await decided(first, () => desk.open(first));
    await page.evaluate((url) => history.pushState(null, "", url), second);
    await decided(second, () =>
      page.$eval("main", (main, html) => main.setHTMLUnsafe(html), list(RESULTS.map(entry))),
    );
    assert.equal((await titlesOn(page))[0], RESULTS[0].title);
    await page.close();
  });

  await t.test("names and titles stay text, in frames that the page cannot read", async () => {
    const page = await desk.reranked(search({ held: true }), async (tab) => {
      await tab.evaluate(() => {
        window.heard = [];
        addEventListener("message", ({ data }) => heard.push(data));
      });
      await show(tab);
    });
    const [reasons, added] = [await frameShowing(page, /Moved up/), await frameShowing(page, /Added/)];
    assert.ok((await textOf(reasons)).includes(HOSTILE_NAME));
    assert.ok((await textOf(added)).includes(ADDED.title));
    for (const frame of [reasons, added]) assert.equal(await frame.$("b, img[src=x]"), null);

    const seen = await page.evaluate(() => ({
      text: [
        document.documentElement.getHTML({ serializableShadowRoots: true }),
        JSON.stringify(performance.getEntries()),
      ].join(),
      ways: [
        frames.length,
        heard.length,
        [...document.querySelectorAll("*")].filter((box) => box.shadowRoot).length,
      ],
      found: ["Moved up", "Not there"].map((text) => {
        try {
          return window.find(text, false, false, true, false, true);
        } catch (error) {
          return error.name;
        }
      }),
    }));
    assert.doesNotMatch(seen.text, /peer|added\.example|Moved|-extension:/);
    assert.deepEqual(seen.ways, [0, 0, 0]);
    assert.equal(seen.found[0], seen.found[1]);
    await page.close();
  });

  await t.test("the frame's address is of no use in another tab", async () => {
    const page = await desk.reranked(search());
    const address = await (await frameShowing(page, /Moved up/)).evaluate(() => location.href);
    const other = await desk.open(web.search("nothing known", numberedResults("unknown")));
    await other.evaluate(
      (src) => void document.body.append(Object.assign(document.createElement("iframe"), { src })),
      address,
    );
    const reply = await until("the frame's answer", () =>
      other.frames()[1].evaluate(() => {
        const handle = new URLSearchParams(location.hash.slice(1)).get("handle");
        return chrome.runtime.sendMessage({ type: "card", body: { handle } });
      }),
    );
    assert.equal(reply.value, undefined);
    assert.equal(await other.frames()[1].$("p"), null);
    await Promise.all([page.close(), other.close()]);
  });

  await t.test("without evidence the page stays as it was sent", async () => {
    const url = web.search("sourdough starter", numberedResults("bread"));
    await assertUntouched(await decided(url, () => desk.open(url)));
  });

  const actions = {
    "a key": (page) => page.keyboard.press("Tab"),
    "a click": (page) => page.mouse.click(5, 5),
    "the pointer meets a result": async (page) => {
      await page.$eval("header", (header) => header.classList.add("MjjYud"));
      await page.mouse.move(20, 20, { steps: 2 });
    },
    "the wheel": (page) => page.mouse.wheel({ deltaY: 10 }),
  };
  for (const [name, act] of Object.entries(actions)) {
    await t.test(`nothing moves after ${name}`, async () => {
      const url = search({ held: true });
      const page = await desk.open(url);
      await page.evaluate(() => {
        for (const type of ["keydown", "click", "wheel", "pointermove"])
          addEventListener(type, () => Object.assign(window, { acted: true }));
      });
      await until(name, async () => {
        await act(page);
        return page.evaluate(() => window.acted);
      });
      await decided(url, () => show(page));
      await assertUntouched(page);
    });
  }

  await t.test("a late answer leaves the page as it was sent", async () => {
    const url = search();
    await desk.drain();
    const { pid } = await profile.json("status");
    const searches = desk.eventsAt(url, "search").length;
    process.kill(pid, "SIGSTOP");
    let page;
    try {
      page = await desk.open(url);
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1000))); // Twice the deadline.
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await desk.event(url, "search", searches + 1);
    await desk.drain();
    await assertUntouched(page);
  });

  await t.test("while paused the page stays as it was sent", async () => {
    await profile.json("pause");
    await until("the pause", async () => (await desk.state()).paused);
    const url = search();
    const page = await desk.open(url);
    await profile.json("resume");
    await until("the resumption", async () => !(await desk.state()).paused);
    await (await desk.reranked(url)).close();
    await page.bringToFront();
    await assertUntouched(page);
  });

  await t.test("without an agent the page stays as it was sent, and the popup says why", async () => {
    desk.unplug();
    await profile.json("stop");
    const url = search();
    const page = await decided(url, async () => {
      const tab = await desk.open(url);
      await shows(await desk.screen("popup"), /cannot reach its agent.*install\/setup/s);
      desk.unplug(false);
      await shows(await desk.screen("popup"), /marks? waiting/);
      return tab;
    });
    await assertUntouched(page);
  });

  await t.test("an added page chains to the search, like any result", async () => {
    const url = search();
    const page = await desk.reranked(url);
    await clickInFrame(page, /Added/, "a");
    await arrived(page, ADDED.url);
    const visit = await desk.event(ADDED.url, "visit");
    assert.deepEqual([visit.how, visit.from], ["link", desk.eventsAt(url, "visit").at(-1).visit]);
  });
});
