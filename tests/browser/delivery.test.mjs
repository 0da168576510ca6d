import assert from "node:assert/strict";
import { test } from "node:test";
import { copyText, follow, shows, until } from "./support/member.mjs";
import { numberedResults } from "./support/pages.mjs";
import { inEachBrowser, setting } from "./support/suite.mjs";

/** Ends the background, with all that it holds in memory. */
async function killBackground({ kind, browser, home }) {
  if (kind === "chromium") {
    const target = await browser.waitForTarget((candidate) => candidate.type() === "service_worker");
    await (await target.worker()).close();
  } else {
    await home.evaluate(async () =>
      Object.assign(await chrome.runtime.getBackgroundPage(), { old: true }).location.reload(),
    );
    await until("a new background", () =>
      home.evaluate(async () => {
        const { old, document } = await chrome.runtime.getBackgroundPage();
        return !old && document.readyState === "complete";
      }),
    );
  }
}

/** Asserts that the agent holds each event that the browsers sent, once. */
async function assertAllStoredOnce(...desks) {
  for (const desk of desks) await desk.drain();
  const sent = () => desks.flatMap((desk) => desk.events()).length;
  await until("equal counts", async () => (await desks[0].profile.json("status")).events === sent());
}

inEachBrowser("delivery", async (t, { web, desk, profile }) => {
  await (await desk.start()).consent();
  const agent = async () => (await profile.json("status")).pid;
  const timesSent = ({ id }) =>
    desk.sent().filter(({ params }) => params.events?.some((event) => event.id === id)).length;

  /** Visits `url` while the agent is frozen, and runs `strike` with that visit sent but unacknowledged. */
  async function strikeInFlight(url, strike) {
    await desk.drain();
    const pid = await agent();
    process.kill(pid, "SIGSTOP");
    const page = await desk.open(url);
    const visit = await desk.event(url, "visit").finally(() => strike(pid));
    await copyText(page);
    await desk.event(url, "copy");
    await page.close();
    await assertAllStoredOnce(desk);
    assert.ok(timesSent(visit) >= 2);
    for (const type of ["visit", "copy", "leave"]) assert.equal(desk.eventsAt(url, type).length, 1, type);
  }

  await t.test("killing the agent loses and repeats nothing", () =>
    strikeInFlight("https://agent.example/", (pid) => process.kill(pid, "SIGKILL")),
  );

  await t.test("killing the background loses and repeats nothing", () =>
    strikeInFlight("https://background.example/", (pid) =>
      killBackground(desk).finally(() => process.kill(pid, "SIGCONT")),
    ),
  );

  await t.test("a click chain outlives the background", async () => {
    const results = numberedResults("chain");
    const search = web.search("chain", results);
    const page = await desk.open(search);
    const { visit } = await desk.event(search, "search");
    const connections = () => desk.sent().filter(({ method }) => method === "settings").length;
    const before = connections();
    await killBackground(desk);

    await follow(page, "main .organic", results[0].url);
    assert.equal((await desk.event(results[0].url, "visit")).from, visit);
    assert.ok(connections() > before);
    await page.close();
  });

  await t.test(
    "events and a pause made without an agent outlive the browser, and arrive in order",
    async () => {
      await desk.drain();
      desk.unplug();
      await profile.json("stop");
      const url = "https://offline.example/";
      const page = await desk.open(url);
      await copyText(page);
      await desk.pressInPopup(page, "#pause", /Paused/);
      const paused = Date.now();
      await desk.open("https://offline.example/whilepaused");
      await until("a failed delivery", async () => (await desk.state()).problem);
      await shows(await desk.screen("popup"), /\d+ events kept here/);

      await desk.browser.close();
      desk.unplug(false);
      await desk.start();
      await until("the pause to arrive", async () => (await profile.json("status")).paused);
      const last = desk
        .sent()
        .filter(({ method }) => method !== "settings" && method !== "status")
        .at(-1);
      assert.ok(last.method === "pause" && last.params.time <= paused);
      assert.equal(desk.eventsAt(url, "copy").length, 1);
      assert.doesNotMatch(JSON.stringify(desk.sent()), /whilepaused/);
      assert.equal((await profile.json("status")).events, desk.events().length);
    },
  );
});

test("two browsers share one agent and its settings", async (t) => {
  const { newDesk, newProfile } = await setting(t);
  const profile = newProfile();
  const [chromium, firefox] = [newDesk("chromium", profile), newDesk("firefox", profile)];
  await Promise.all([chromium, firefox].map(async (desk) => (await desk.start()).consent()));
  await assertAllStoredOnce(chromium, firefox);

  const url = "https://shared.example/";
  const page = await chromium.open(url);
  await chromium.pressInPopup(page, "#block", /Blocked/);
  await until("the block in the other browser", async () => (await firefox.state(url)).site.blocked);
  await firefox.pressInPopup(firefox.home, "#pause", /Paused/);
  await until("the pause in the other browser", async () => (await chromium.state()).paused);
});
