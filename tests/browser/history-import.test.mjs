// Imports what today's browsers write, while they hold it open.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { records, trails } from "../support/histories.mjs";
import { until } from "../support/profile.mjs";
import { BROWSERS, launch } from "./support/browser.mjs";
import { follow, goBack } from "./support/member.mjs";
import { numberedResults } from "./support/pages.mjs";
import { setting } from "./support/suite.mjs";

const USUAL_PLACES = { chromium: ".config", firefox: ".mozilla" };

for (const kind of BROWSERS) {
  test(`${kind}: its history is found and imported while it runs`, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "waymark-history-"));
    let browser;
    t.after(async () => {
      await browser?.close();
      rmSync(folder, { recursive: true, force: true });
    });
    const { web, newProfile } = await setting(t);
    const profile = newProfile();
    Object.assign(profile.env, { HOME: profile.scratch, XDG_CONFIG_HOME: "" });
    mkdirSync(join(profile.scratch, USUAL_PLACES[kind]));
    symlinkSync(join(folder, "profile"), join(profile.scratch, USUAL_PLACES[kind], kind));
    ({ browser } = await launch(kind, { folder, home: profile.home, port: web.port }));

    const [first, second, third] = numberedResults("history", 3);
    const moved = "https://moved.example/";
    web.redirect(second.url, moved);
    const google = web.search("link order", [first, second], { extras: false });
    const bing = web.search("größe ändern", [third], { engine: "bing", extras: false });
    const page = await browser.newPage();
    await page.goto(google);
    await follow(page, `a[href="${first.url}"]`, first.url);
    await goBack(page, google);
    await follow(page, `a[href="${second.url}"]`, moved);
    await page.goto(bing);
    await follow(page, ".b_algo a", third.url);
    const last = "https://last.example/";
    await page.goto(last);

    // A browser writes its history in order, some seconds later.
    const imported = async () => {
      await profile.json("import", "--yes");
      return (await records(profile, "visit")).some(({ url }) => url === last);
    };
    await until("the browser has written its history", imported, 120);
    assert.deepEqual(
      (await trails(profile)).map(([query, ...pages]) => [query, ...pages.map(([url]) => url)]),
      [
        ["link order", first.url, moved],
        ["größe ändern", third.url],
      ],
    );
    const { visits, searches, repeated } = await profile.json("import", "--yes");
    assert.deepEqual([visits, searches], [0, 0]);
    assert.ok(repeated >= 7);
  });
}
