import assert from "node:assert/strict";
import { arrived, copyText, follow, goBack, inFront, pressControl, until } from "./support/member.mjs";
import { article, ENGINES, numberedResults } from "./support/pages.mjs";
import { inEachBrowser } from "./support/suite.mjs";

inEachBrowser("recording", async (t, { web, desk, profile }) => {
  await (await desk.start()).consent();

  /** Asserts how the visit to `url` came about, and from the visit to which page. */
  async function assertChain(url, how, fromUrl, via) {
    const visit = await desk.event(url, "visit");
    const from = await desk.event(fromUrl, "visit");
    assert.deepEqual([visit.how, visit.from, visit.via], [how, from.visit, via]);
  }

  await t.test("every kind of action, and none that a script made up", async () => {
    const url = web.page(
      "https://actions.example/",
      article("Actions", '<form onsubmit="return false"><input></form>'),
    );
    const page = await desk.open(url);
    await page.evaluate(() => {
      for (const type of ["copy", "cut", "paste", "beforeprint", "submit"]) dispatchEvent(new Event(type));
      dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
      // Keeps the browser's own dialogs shut.
      addEventListener(
        "keydown",
        (event) => event.ctrlKey && "fs".includes(event.key) && event.preventDefault(),
      );
    });
    await copyText(page);
    await page.click("input");
    for (const key of "vaxfs") await pressControl(page, key);
    await page.keyboard.press("Enter");
    await page.mouse.wheel({ deltaY: 1500 });
    await until("the scroll", () => desk.eventsAt(url, "scroll").some(({ depth }) => depth > 0.4));
    await page.pdf();
    await desk.home.evaluate(async (url) => void (await chrome.bookmarks.create({ url })), url);
    await desk.event(url, "bookmark");
    await page.close();
    await desk.drain();

    const counts = { copy: 2, paste: 1, find: 1, save: 1, submit: 1, print: 1, bookmark: 1, leave: 1 };
    for (const [type, count] of Object.entries(counts))
      assert.equal(desk.eventsAt(url, type).length, count, type);
    assert.equal((await desk.event(url, "title")).title, "Actions");
    assert.ok(desk.eventsAt(url, "scroll").every(({ depth }) => depth < 1));
    const visit = await desk.event(url, "visit");
    assert.ok(visit.tabs >= 2 && visit.windows >= 1 && [visit.tab, visit.window].every(Number.isInteger));
  });

  await t.test("attention stops ten seconds after the last input, and idleness begins", async () => {
    const url = "https://idle.example/";
    const page = await desk.open(url);
    await page.mouse.click(10, 10);
    const clicked = Date.now();
    const attention = () => desk.eventsAt(url, "attention").reduce((sum, { ms }) => sum + ms, 0);
    // Attention began with the page, so ten seconds of it can be over before the click is that old.
    await until("ten quiet seconds", () => attention() >= 10_000 && Date.now() > clicked + 10_100);
    await copyText(page);
    assert.ok((await desk.event(url, "idle")).ms > 0);
    await page.close();
  });

  for (const engine of Object.keys(ENGINES)) {
    await t.test(`${engine}: two clicks with the back button between them chain to one search`, async () => {
      const results = numberedResults(engine, 3);
      const search = web.search(engine, results, { engine });
      const page = await desk.open(search);
      for (const { url, title } of results.slice(0, 2)) {
        await until("the results", () => page.$("main .organic"));
        await follow(page, `main ::-p-text(${title})`, url);
        await inFront(page);
        await goBack(page, search);
      }
      await desk.event(search, "return", 2);
      for (const { url } of results.slice(0, 2)) {
        await assertChain(url, "link", search);
        assert.ok((await desk.event(url, "attention")).ms > 0);
      }
      assert.equal(desk.eventsAt(search, "visit").length, 1);
      const shown = await desk.event(search, "search");
      assert.equal(shown.query, engine);
      assert.deepEqual(
        shown.results,
        results.map(({ url, title }, at) => ({ url, title, rank: at + 1 })),
      );
      await page.close();
    });
  }

  await t.test("a search posted from DuckDuckGo's HTML form", async () => {
    const address = "https://html.duckduckgo.com/html/";
    const engine = "duckduckgoHtml";
    web.search("posted", numberedResults("posted"), { engine });
    const page = await desk.open(web.search("first", numberedResults("first"), { engine }));
    await page.$eval("form", (form, action) => form.setAttribute("action", action), address);
    await page.click("input", { count: 3 });
    await page.keyboard.type("posted\n");
    assert.equal((await desk.event(address, "search")).query, "posted");
  });

  await t.test("chains run through new tabs, redirects, routes and reloads", async () => {
    const at = (name) => `https://chain.example/${name}`;
    web.redirect(at("moved"), at("server"));
    web.page(at("server"), article("Server", '<a href="/script">On</a>'));
    web.page(at("script"), '<script>location.replace("/meta")</script>');
    web.page(at("meta"), '<meta http-equiv="refresh" content="0; url=/app">');
    web.page(at("app"), article("App", `<button onclick="history.pushState(0, '', '/route')">On</button>`));
    const start = await desk.open(
      web.page(at("start"), article("Start", '<a href="/moved" target="_blank">On</a>')),
    );
    await start.click("a");
    const page = await desk.tabAt(at("server"));
    await arrived(page, at("server"));
    await follow(page, "a", at("app"));
    await follow(page, "button", at("route"));
    await copyText(page);
    await goBack(page, at("app"));
    await page.reload();

    await assertChain(at("server"), "new_tab", at("start"), at("moved"));
    await assertChain(at("script"), "link", at("server"));
    await assertChain(at("meta"), "redirect", at("script"));
    await assertChain(at("app"), "redirect", at("meta"));
    await assertChain(at("route"), "link", at("app"));
    await desk.event(at("route"), "copy");
    await desk.event(at("app"), "return", 2);
    assert.equal(desk.eventsAt(at("app"), "visit").length, 1);
  });

  await t.test("the agent accepted every one of these events", async () => {
    for (const page of await desk.browser.pages()) if (page.url().startsWith("https:")) await page.close();
    await desk.drain();
    await until("equal counts", async () => (await profile.json("status")).events === desk.events().length);
  });
});
