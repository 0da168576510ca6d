import assert from "node:assert/strict";
import { shows, textOf, until } from "./support/member.mjs";
import { importPast, inEachBrowser } from "./support/suite.mjs";

const HOSTILE = {
  query: "<i>mail</i> someone@mail.example",
  page: { url: "https://a.example/", title: "<img src=x>Title" },
};

inEachBrowser("the outbox page", async (t, { desk, profile }) => {
  desk.unplug();
  await desk.start();

  await t.test("the first-run page says what to do about a missing agent", async () => {
    const welcome = await desk.welcome();
    await shows(welcome, /cannot reach its agent.*install\/setup/s);
    desk.unplug(false);
    await welcome.click("[role=alert] button");
    await desk.consent();
  });

  await t.test("without a pool it says how to get one", async () => {
    await shows(await desk.screen("outbox"), /waymark pool create/);
  });

  const others = Array.from({ length: 25 }, (_, at) => ({
    query: `subject${at}`,
    page: { url: `https://site${at}.example/`, title: `Page ${at}` },
  }));
  await importPast(profile, [HOSTILE, ...others]);
  for (const pool of ["one", "two"])
    await profile.json("pool", "create", pool, "--me", "<i>me</i>", "--listen", "127.0.0.1:0");
  await profile.json("outbox", "add", "--pool", "two", "--since", "7d");
  const waiting = async () => (await profile.json("outbox", "list", "--pool", "two")).marks;
  const page = await desk.screen("outbox");
  await shows(page, /1–25 of 26/);

  await t.test("it shows each pool's marks as text, with their flags", async () => {
    const { flags } = (await waiting()).find(({ url }) => url === HOSTILE.page.url);
    const text = await textOf(page);
    for (const part of [
      "Nothing is waiting",
      "<i>me</i>",
      "Served",
      HOSTILE.query,
      HOSTILE.page.title,
      flags[0],
    ]) {
      assert.ok(text.includes(part), part);
    }
    assert.equal(await page.$("i, img[src=x]"), null);
  });

  await t.test("discarding the last page's only mark drops that one, and turns back", async () => {
    const before = await waiting();
    await page.click(".older");
    await shows(page, /Page 24/);
    await page.click(".discard");
    await shows(page, /25 waiting.*Page 23/s);
    assert.deepEqual(await waiting(), before.slice(0, 25));
    assert.ok((await profile.json("pool", "list")).pools.every(({ marks }) => marks === 0));
  });

  // Not with the mouse: the page goes on loading its parts, which moves them.
  const press = (selector) =>
    until(selector, () => page.$eval(`.pool:last-child ${selector}:enabled`, (button) => !button.click()));
  const scope = () => profile.json("pool", "scope", "two");
  const ledger = async () => (await profile.json("ledger", "--pool", "two")).marks;

  await t.test("always sharing a site warns first, and leaves what was waiting to wait", async () => {
    await press(".always");
    await shows(page, /Always share a\.example with two\?.*VPN/s);
    assert.deepEqual((await scope()).hosts, []);
    await press(".widen");
    await shows(page, /Needs approval: it comes from an import/);
    assert.deepEqual((await scope()).hosts, [{ host: "a.example", internal: false }]);
  });

  await t.test("accepting a proposal covers the hosts that were shown", async () => {
    await profile.json("pool", "scope", "propose", "--pool", "two", "shown.example");
    await press(".scope");
    await press(".accept-all");
    await shows(page, /Always share shown\.example with/);
    await profile.json("pool", "scope", "propose", "--pool", "two", "later.example");
    await press(".widen");
    await shows(page, /shown\.example.*proposes these.*later\.example/s);
    assert.deepEqual((await scope()).unaccepted, [{ host: "later.example", internal: false }]);
  });

  await t.test("the popup shares a page under keywords, and the ledger retracts it", async () => {
    await desk.open("https://manual.example/intro");
    const popup = await desk.screen("popup", { active: false });
    await until("the form", () => popup.$("#share input"));
    await popup.$eval("#share input", (field) => {
      Object.assign(field, { value: "<i>notes</i> me@mail.example" }).dispatchEvent(new Event("input"));
    });
    await popup.$eval("#share select", (list) =>
      Object.assign(list, { value: "two" }).dispatchEvent(new Event("change")),
    );
    await popup.$eval(".review", (button) => button.click());
    await shows(popup, /<i>notes<\/i>.*manual\.example\/intro.*mail address.*to two/s);
    assert.deepEqual(await ledger(), []);
    await popup.$eval(".share", (button) => button.click());
    await shows(popup, /Shared with two/);

    await page.bringToFront();
    await press(".ledger");
    await shows(page, /<i>notes<\/i>.*under your keywords/s);
    await press(".retract");
    await shows(page, /Retracted/);
    assert.deepEqual(
      (await ledger()).map(({ state }) => state),
      ["retracted"],
    );
  });
});
