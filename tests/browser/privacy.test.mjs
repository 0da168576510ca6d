// Each test looks for a word in all that the browser sent to the host, so the agent cannot hide a leak.
import assert from "node:assert/strict";
import { arrived, copyText, follow, pressControl, shows, until } from "./support/member.mjs";
import { article, numberedResults } from "./support/pages.mjs";
import { inEachBrowser } from "./support/suite.mjs";

inEachBrowser("privacy", async (t, { web, desk, profile }) => {
  async function browse(word) {
    const results = numberedResults(word);
    const page = await desk.open(web.search(word, results));
    await follow(page, "main .organic", results[0].url);
    await copyText(page);
    await page.close();
  }

  async function assertNeverSent(word) {
    await desk.drain();
    assert.ok(!JSON.stringify(desk.sent()).includes(word), word);
    assert.ok(!profile.holds(word), word);
  }

  /** Copies until the page is seen to be recorded; it hears of a change a moment after the popup does. */
  async function assertRecordedWithoutReload(page, url) {
    await page.bringToFront();
    await until(`a copy at ${url}`, async () => {
      await copyText(page);
      return desk.eventsAt(url, "copy").length > 0;
    });
  }

  const older = "https://older.example/";
  let olderTab;
  await desk.start(async () => {
    olderTab = await desk.open(older);
  });

  await t.test("nothing is recorded before consent", async () => {
    await shows(await desk.welcome(), /Never recorded/);
    await browse("unconsented");
    await shows(await desk.screen("popup"), /Nothing is recorded yet/);
    assert.deepEqual(
      desk.sent().filter(({ method }) => !["settings", "status"].includes(method)),
      [],
    );
    await desk.consent();
    await assertNeverSent("unconsented");
  });

  await t.test("a tab from before the install is recorded once it is used", async () => {
    await assertRecordedWithoutReload(olderTab, older);
  });

  await t.test("the extension cannot run in private windows", async () => {
    const access = await desk.home.evaluate(async () => [
      chrome.runtime.getManifest().incognito,
      await chrome.extension.isAllowedIncognitoAccess(),
    ]);
    assert.deepEqual(access, ["not_allowed", false]);
  });

  await t.test("nothing is recorded while paused from the popup", async () => {
    await desk.pressInPopup(olderTab, "#pause", /Paused/);
    await browse("whilepaused");
    await until("the agent to pause", async () => (await profile.json("status")).paused);
    const page = await desk.open(web.search("still open whilepaused", numberedResults("whilepaused")));
    await desk.pressInPopup(page, "#pause", /Recording/);
    await page.bringToFront();
    await page.mouse.click(1, 1);
    const url = "https://after-the-pause.example/";
    await page.goto(url);
    await assertRecordedWithoutReload(page, url);
    await assertNeverSent("whilepaused");
  });

  await t.test("nothing is recorded while paused from the command line", async () => {
    await profile.json("pause");
    await until("the pause", async () => (await desk.state()).paused);
    await browse("fromtheshell");
    await profile.json("resume");
    await until("the resumption", async () => !(await desk.state()).paused);
    await assertNeverSent("fromtheshell");
  });

  await t.test("a site that starts out blocked is not recorded, even as a result", async () => {
    const mail = { url: "https://mail.google.com/inboxword", title: "inboxword" };
    const page = await desk.open(web.search("webmail", [mail]));
    await until("the search", () => desk.events().some(({ query }) => query === "webmail"));
    await follow(page, "main .organic", mail.url);
    await copyText(page);
    await desk.drain();
    assert.doesNotMatch(JSON.stringify(desk.events()), /inboxword/);
    assert.ok(!profile.holds("inboxword"));
  });

  await t.test("the popup blocks a site with its subdomains, and unblocks it", async () => {
    const page = await desk.open("https://www.clinic.example/");
    await desk.pressInPopup(page, "#block", /clinic\.example\s*Blocked/);
    await copyText(await desk.open("https://portal.clinic.example/diagnosis"));
    await assertNeverSent("diagnosis");
    await desk.pressInPopup(page, "#block", /Not blocked/);
    await assertRecordedWithoutReload(page, "https://www.clinic.example/");
  });

  await t.test("form values, keystrokes, the clipboard and credentials are not recorded", async () => {
    const site = "https://forms.example/";
    const forms = `<form action="/same"><input name="a" id="same"></form>
      <form action="/new" target="_blank"><input name="b" id="new"></form>`;
    web.page(`${site}?page=2&access_token=secretword`, article("Forms", forms));
    const page = await desk.open(`${site}?page=2&access_token=secretword`);
    // What is copied is no part of the page's text, or the two could not be told apart.
    await page.$eval("#same", (field) => Object.assign(field, { value: "secretword" }).select());
    await page.focus("#same");
    await pressControl(page, "x");
    await page.type("#new", "secretword\n");
    await desk.tabAt(`${site}new?b=secretword`);
    await page.bringToFront();
    await page.type("#same", "secretword\n");
    await arrived(page, `${site}same`);

    const from = (await desk.event(`${site}?page=2`, "visit")).visit;
    for (const path of ["new", "same"]) {
      const visit = await desk.event(site + path, "visit");
      assert.deepEqual([visit.how, visit.from], ["form", from]);
    }
    await assertNeverSent("secretword");
  });
});
