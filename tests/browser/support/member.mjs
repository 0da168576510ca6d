// A member at their desk: a throwaway profile, and real browsers that reach it through the real host.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { endianness, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bin, until as poll } from "../../support/profile.mjs";
import { launch } from "./browser.mjs";

/** Polls until `probe` gives something truthy. A page that is navigating makes it throw, which means not yet. */
export async function until(what, probe) {
  let cause;
  const patient = async () => probe();
  const notYet = (error) => {
    cause = error;
  };
  return poll(`there is ${what}`, () => patient().catch(notYet)).catch(({ message }) => {
    throw new Error(message, { cause });
  });
}

export const textOf = (frame) => frame.evaluate(() => document.body.textContent);
export const shows = (frame, pattern) =>
  until(`the text ${pattern}`, async () => pattern.test(await textOf(frame)));

/** Waits until the tab has loaded an address that starts with `url`. */
export const arrived = (page, url) =>
  until(url, () =>
    page.evaluate((start) => location.href.startsWith(start) && document.readyState === "complete", url),
  );

/** Waits until the page has the focus, from when on its time counts as attention. */
export const inFront = (page) => until("the focus", () => page.evaluate(() => document.hasFocus()));

export async function follow(page, selector, url) {
  await page.click(selector);
  await arrived(page, url);
}

export async function goBack(page, url) {
  await page.evaluate(() => void setTimeout(() => history.back()));
  await arrived(page, url);
}

export async function pressControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

export async function copyText(page) {
  await page.click("#text", { count: 3 });
  await pressControl(page, "c");
}

/** The real host, behind a tap that logs what the browser sends and a file that keeps it from starting. */
const tappedHost = (folder) => `#!/usr/bin/env bash
[ -e '${folder}/unplugged' ] && exit 1
exec '${bin("waymark-host")}' "$@" < <(exec tee "${folder}/sent/$(date +%s%N)")
`;

function* nativeMessages(bytes) {
  for (let at = 0; at + 4 <= bytes.length; ) {
    const end = at + 4 + bytes[`readUInt32${endianness()}`](at);
    if (end > bytes.length) return;
    yield JSON.parse(bytes.subarray(at + 4, end));
    at = end;
  }
}

/** Now and then Puppeteer misses a frame's move to another process, and can never enter that frame. */
function framesAnswer(page) {
  const answers = Promise.allSettled(page.frames().map(textOf)).then(() => true);
  return Promise.race([answers, sleep(5000, false, { ref: false })]);
}

export class Desk {
  #folder = mkdtempSync(join(tmpdir(), "waymark-browser-"));
  #screens = 0;

  constructor(kind, profile, web) {
    Object.assign(this, { kind, profile, web });
    mkdirSync(join(this.#folder, "sent"));
    writeFileSync(join(this.#folder, "host"), tappedHost(this.#folder), { mode: 0o755 });
  }

  /** Starts the browser, and installs the extension once `before` has run. */
  async start(before = () => {}) {
    const folder = this.#folder;
    const options = { folder, home: this.profile.home, host: join(folder, "host"), port: this.web.port };
    const { browser, origin, install } = await launch(this.kind, options);
    Object.assign(this, { browser, origin });
    await before();
    await install();
    return this;
  }

  /** The first-run page. It stays open, as the tests' way to the extension's APIs. */
  async welcome() {
    this.home ??= await this.tabAt(`${this.origin}/welcome.html`);
    return this.home;
  }

  async consent() {
    const page = await this.welcome();
    await page.bringToFront();
    await shows(page, /The agent is running/);
    await page.click("#consent");
    await shows(page, /Waymark is on/);
    return this;
  }

  async close() {
    await this.browser?.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Asks the tabs themselves, because Firefox does not tell automation the address of an extension's page. */
  tabAt(url) {
    return until(`a tab at ${url}`, async () => {
      for (const page of await this.browser.pages()) {
        // Firefox goes on listing a tab that has closed.
        if ((await page.evaluate(() => location.href).catch(() => "")) === url) return page;
      }
    });
  }

  async open(url) {
    const page = await this.browser.newPage();
    await page.goto(url);
    return page;
  }

  async screen(name, { active = true } = {}) {
    const url = `${this.origin}/${name}.html?${++this.#screens}`;
    await this.home.evaluate(async (tab) => void (await chrome.tabs.create(tab)), { url, active });
    return this.tabAt(url);
  }

  /** Presses a button of the popup as it opens over `page`, and waits for the popup to show `outcome`. */
  async pressInPopup(page, button, outcome) {
    await page.bringToFront();
    const popup = await this.screen("popup", { active: false });
    await until(button, () => popup.$(button));
    await popup.$eval(button, (element) => element.click());
    await shows(popup, outcome);
    await popup.close();
  }

  /** Waits until the popup, opened over the tab in front, shows `outcome`. */
  async popupShows(outcome) {
    const popup = await this.screen("popup", { active: false });
    await shows(popup, outcome).catch(async (error) => {
      throw new Error(`${error.message}; the popup says: ${await textOf(popup)}`);
    });
    await popup.close();
  }

  /** Opens a tab that automation need not enter, such as a PDF's. Gives a function that closes it. */
  async openUnattended(url) {
    const id = await this.home.evaluate(async (tab) => (await chrome.tabs.create(tab)).id, { url });
    return () => this.home.evaluate((tab) => chrome.tabs.remove(tab), id);
  }

  /** While unplugged, no new host starts. */
  unplug(unplugged = true) {
    const path = join(this.#folder, "unplugged");
    if (unplugged) writeFileSync(path, "");
    else rmSync(path, { force: true });
  }

  /** Plugs the host in again, and has the extension connect without waiting out its backoff. */
  async replug() {
    this.unplug(false);
    const request = { type: "agent", body: { method: "status", params: {} } };
    const ask = (message) => chrome.runtime.sendMessage(message);
    await until("a connection", async () => (await this.home.evaluate(ask, request)).value);
  }

  /** Whether any file in which the browser keeps extensions' data has these bytes. */
  extensionHolds(text) {
    const folders = ["storage", "Default/IndexedDB", "Default/File System", "Default/WebStorage"];
    const paths = folders.map((folder) => join(this.#folder, "profile", folder));
    return spawnSync("grep", ["-rqsF", "--", text, ...paths]).status === 0;
  }

  /** Everything that this browser has sent to a host. */
  sent() {
    const logs = readdirSync(join(this.#folder, "sent")).sort();
    return logs.flatMap((log) => [...nativeMessages(readFileSync(join(this.#folder, "sent", log)))]);
  }

  /** The distinct events among that, each with the `page` of its visit. */
  events() {
    const all = this.sent().flatMap(({ params }) => params.events ?? []);
    const pages = new Map(all.filter(({ type }) => type === "visit").map(({ visit, url }) => [visit, url]));
    return [...new Map(all.map((event) => [event.id, { ...event, page: pages.get(event.visit) }])).values()];
  }

  eventsAt(url, type) {
    return this.events().filter((event) => event.page === url && event.type === type);
  }

  /** Waits for the `nth` event of that type at that address. */
  event(url, type, nth = 1) {
    return until(`${type} ${nth} at ${url}`, () => this.eventsAt(url, type)[nth - 1]);
  }

  /** Waits for a text of that address that matches, and gives it. */
  async text(url, pattern = /./) {
    const found = () => this.eventsAt(url, "text").find(({ text }) => pattern.test(text));
    return (await until(`the text ${pattern} at ${url}`, found)).text;
  }

  calls(method) {
    return this.sent().flatMap((call) => (call.method === method ? [call.params] : []));
  }

  /** Returns once everything that happened before has been sent and acknowledged. */
  async drain() {
    const url = `https://drain.example/${this.kind}/${++this.#screens}`;
    const page = await this.open(url);
    await page.close();
    await this.event(url, "leave");
    await until("an empty queue", async () => (await this.state()).queued === 0);
  }

  async state(url) {
    const request = { type: "state", body: { url } };
    return (await this.home.evaluate((message) => chrome.runtime.sendMessage(message), request)).value;
  }

  searchedSince(url, time) {
    return this.eventsAt(url, "search").some((event) => event.time >= time);
  }

  /**
   * Runs `action`, and waits until the page has decided on its order and reported it. Counting reports would
   * not do: an earlier one may still be in the queue.
   */
  async decided(url, action) {
    const since = Date.now();
    const value = await action();
    await until(`a search at ${url}`, () => this.searchedSince(url, since));
    return value;
  }

  /**
   * Searches in a new tab, and gives the tab once it is re-ranked. On a busy machine an answer can be late,
   * which rightly leaves the page alone, so this searches again.
   */
  reranked(url, afterLoad = () => {}) {
    return until(`${url} to be re-ranked`, async () => {
      const page = await this.decided(url, async () => {
        const tab = await this.open(url);
        await afterLoad(tab);
        return tab;
      });
      return (await page.$("waymark-frame")) && (await framesAnswer(page)) ? page : page.close();
    });
  }
}

/** The extension's frame in a result page whose text matches. */
export function frameShowing(page, pattern) {
  return until(`a frame with ${pattern}`, async () => {
    for (const frame of page.frames().slice(1)) if (pattern.test(await textOf(frame))) return frame;
  });
}

/**
 * Clicks in the frame whose text matches. The click removes that frame, which may then never acknowledge
 * it, so the caller waits for the effect instead.
 */
export async function clickInFrame(page, pattern, selector) {
  (await frameShowing(page, pattern)).click(selector).catch(() => {});
}

export const titlesOn = (page) =>
  page.$$eval("main .organic", (links) => links.map((link) => link.textContent));

/** Whether the list is, to the byte, what the engine sent. */
export const untouched = (page) =>
  page.evaluate(() => document.querySelector("main").innerHTML === document.querySelector("#sent").innerHTML);
