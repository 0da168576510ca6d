import assert from "node:assert/strict";
import { shows, until } from "./support/member.mjs";
import { article } from "./support/pages.mjs";
import { inEachBrowser } from "./support/suite.mjs";

inEachBrowser("the browser's history", async (t, { web, desk, profile }) => {
  await (await desk.start()).consent();
  const at = (name) => `https://history.example/${name}`;
  const history = (method, details) =>
    desk.home.evaluate(
      (name, ...args) => chrome.history[name](...args),
      method,
      ...(details ? [details] : []),
    );
  const status = () => profile.json("status");

  /** Shows `url` until the browser's history has it and its text is in the queue. */
  async function read(url) {
    const before = (await history("getVisits", { url })).length;
    const page = await desk.open(url);
    await desk.popupShows(/Text kept/);
    await until("the entry", async () => (await history("getVisits", { url })).length > before);
    return page;
  }

  /** Runs `remove`, and waits until the agent has followed it. */
  async function deleting(remove) {
    const before = desk.calls("history.deleted").length;
    await remove();
    await until("the deletion", () => desk.calls("history.deleted").length > before);
    await until("an empty queue", async () => (await desk.state()).queued === 0);
  }

  await t.test("a deleted entry is forgotten, even while its tab stays open", async () => {
    await (await read(at("keptword"))).close();
    const page = await read(at("deletedword"));
    await desk.text(at("deletedword"));
    assert.ok(profile.holds("deletedword"));
    await deleting(() => history("deleteUrl", { url: at("deletedword") }));
    await desk.popupShows(/deleted from the browser/);
    await page.close();
    await desk.drain();
    assert.deepEqual(
      ["keptword", "deletedword"].map((word) => profile.holds(word)),
      [true, false],
    );
  });

  await t.test("clearing a stretch of time takes a page's visits in it, and leaves its others", async () => {
    await (await read(at("twiceword"))).close();
    await desk.drain();
    const { visits } = await status();
    const startTime = Date.now();
    for (const name of ["twiceword", "onceword"]) await (await read(at(name))).close();
    await deleting(() => history("deleteRange", { startTime, endTime: Date.now() }));
    await until("both visits to go", async () => (await status()).visits === visits);
    await desk.drain();
    assert.deepEqual(
      ["twiceword", "onceword"].map((word) => profile.holds(word)),
      [true, false],
    );
  });

  await t.test("an entry that the browser may have expired is not followed", async () => {
    // The agent gets a visit of long ago, and the browser loses its entry for that page.
    const url = at("oldword");
    const [{ browser }] = desk.calls("events.record");
    const events = [
      { id: "old", visit: "old", time: Date.now() - 100 * 86_400_000, type: "visit", url, how: "typed" },
    ];
    const request = { jsonrpc: "2.0", id: 1, method: "events.record", params: { browser, events } };
    await profile.run(["api"], { input: `${JSON.stringify(request)}\n` });
    await history("addUrl", { url });
    await deleting(() => history("deleteUrl", { url }));
    assert.ok(profile.holds("oldword"));
  });

  await t.test(
    "without an agent, a deletion takes the queued text at once and the queued visit later",
    async () => {
      await desk.drain();
      desk.unplug();
      await profile.json("stop");
      const url = web.page(at("queuedword"), article("Queued", "lingeringword"));
      const page = await read(url);
      assert.ok(desk.extensionHolds("lingeringword"));
      await history("deleteUrl", { url });
      // With the closing brace this is the queued call, and not the note of the removal that precedes it.
      await until("the deletion in the queue", () => desk.extensionHolds(`"urls":["${url}"]}`));
      assert.ok(!desk.extensionHolds("lingeringword"));
      await page.close();

      await deleting(() => desk.replug());
      assert.equal(desk.eventsAt(url, "visit").length, 1);
      assert.ok(!profile.holds("queuedword") && !JSON.stringify(desk.sent()).includes("lingeringword"));
    },
  );

  for (const [button, outcome, held] of [
    ["#keep", /Kept \d+ visits/, true],
    ["#erase", /Erased \d+ visits/, false],
  ]) {
    await t.test(`clearing all history hides the visits and asks: ${button}`, async () => {
      await (await read(at("clearedword"))).close();
      await history("deleteAll");
      const question = await desk.tabAt(`${desk.origin}/cleared.html`);
      await desk.popupShows(/visits from a cleared history are hidden/);
      assert.ok(profile.holds("clearedword"));

      await until(button, () => question.$(button));
      await question.click(button);
      await shows(question, outcome);
      assert.deepEqual([(await status()).hidden, profile.holds("clearedword")], [0, held]);
      await question.close();
    });
  }
});
