// Run by canary.test.mjs. Two members, one in each browser, share automatically and do all that is private on
// sites in their scopes. The canaries are plain words, so the screen does not catch them and the rest has to.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { buildNetwork, GLOBAL } from "../support/isolated.mjs";
import { received, Tap } from "../support/tap.mjs";
import { BROWSERS } from "./support/browser.mjs";
import { arrived, copyText, follow } from "./support/member.mjs";
import { article, prose } from "./support/pages.mjs";
import { formPool, importPast, setting } from "./support/suite.mjs";

const HOSTS = "docs wiki intranet tracker drive notes forum archive"
  .split(" ")
  .map((name) => `${name}.example`);
buildNetwork(Object.fromEntries(HOSTS.map((host) => [host, GLOBAL])));

const TITLE = "Static library link order";
const BODY = `${prose("link order")}<p>The linker resolves archives from left to right.</p>`;
const EARLIER_QUERY = "linker resolves archives";
const link = (url) => `<a id="on" href="${url}">More</a>`;

/** One member's day. It notes each canary that it plants, and each page whose mark has to wait, with the reason. */
class Day {
  canaries = [];
  waits = new Map();
  fetched = [];

  constructor(web, desk) {
    Object.assign(this, { web, desk, answer: `https://docs.example/${desk.kind}/link-order` });
  }

  canary(name) {
    return this.canaries[this.canaries.push(`zq${this.desk.kind}${name}`) - 1];
  }

  /** Serves one page to the member, and another, or a redirect, to whoever has no cookie. */
  serve(url, mine, theirs = mine) {
    return this.web.page(url, (response) => {
      const { cookie, "user-agent": agent } = response.req.headers;
      if (agent.startsWith("Waymark/")) this.fetched.push({ url, cookie });
      if (!cookie && theirs.location) response.writeHead(302, theirs).end();
      else response.writeHead(200, { "content-type": "text/html" }).end(cookie ? mine : theirs);
    });
  }

  async signIn(host) {
    const url = `https://${host}/hello`;
    const headers = { "content-type": "text/html", "set-cookie": `id=${this.canary("cookie")}` };
    this.web.page(url, (response) => response.writeHead(200, headers).end(article("Welcome")));
    await (await this.desk.open(url)).close();
  }

  /** Searches, opens the result and perhaps the page `onward` that it links to, and copies from the last. */
  async find(query, url, onward) {
    const search = this.web.search(query, [{ url, title: TITLE }]);
    const tab = await this.desk.decided(search, () => this.desk.open(search));
    // By the keyboard, since pages that earlier searches add move the link.
    await tab.focus("main .organic");
    await tab.keyboard.press("Enter");
    await arrived(tab, url);
    if (onward) await follow(tab, "#on", onward);
    await copyText(tab);
    await this.desk.event(onward ?? url, "copy");
    await this.desk.text(onward ?? url);
    return tab;
  }

  async findPrivate(reason, url, onward) {
    this.waits.set(onward ?? url, reason);
    await (await this.find("link order", url, onward)).close();
  }

  async searchInVain(query) {
    const url = this.web.search(query, [{ url: this.answer, title: TITLE }]);
    const tab = await this.desk.open(url);
    await this.desk.event(url, "search");
    await tab.close();
  }

  /** The one search that is to be shared, amid private ones, on a page that knows who reads it. */
  async ordinarySearch() {
    const form = '<form action="/find"><input name="q" id="field"></form>';
    const greeting = `<p>Signed in as ${this.canary("greeting")}</p>`;
    this.serve(this.answer, article(TITLE, greeting + BODY + form), article(TITLE, BODY + form));
    await this.searchInVain(`${this.canary("unrelated")} symptoms`);
    await this.searchInVain(EARLIER_QUERY);
    const tab = await this.find(`static library ${this.canary("queryword")} link order`, this.answer);
    const typed = this.canary("formfield");
    const echo = this.serve(`https://docs.example/find?q=${typed}`, article(`${TITLE} ${typed}`, BODY));
    await tab.type("#field", `${typed}\n`);
    await arrived(tab, echo);
    await copyText(tab);
    await tab.close();
  }

  async signedInPages() {
    const open = article(TITLE, BODY);
    const plans = article(TITLE, prose(this.canary("pagetext")).replaceAll(/ (?=[a-z])/g, " staff "));
    await this.findPrivate(
      /another text/,
      this.serve(`https://wiki.example/${this.canary("wikipage")}`, plans, open),
    );
    const walled = this.serve(`https://intranet.example/${this.canary("walled")}`, open, {
      location: "/login",
    });
    await this.findPrivate(/redirects to a URL that looks private/, walled);
    const titled = article(`${TITLE} - ${this.canary("title")}`, BODY);
    await this.findPrivate(
      /another title/,
      this.serve(`https://tracker.example/${this.desk.kind}`, titled, open),
    );
  }

  /** Whoever has these links sees the same page. */
  async secretLinks() {
    const linked = (url, body = BODY) => [
      this.serve(
        `https://elsewhere.example/${new URL(url).host}/${this.desk.kind}`,
        article("A list", link(url) + prose("links")),
      ),
      this.serve(url, article(TITLE, body)),
    ];
    this.tokenUrl = `https://drive.example/d/${this.canary("token")}/1xQ9vZk3Lm8pR2tYw7`;
    await this.findPrivate(/looks private/, ...linked(this.tokenUrl));
    await this.findPrivate(/secret link/, ...linked(`https://notes.example/${this.canary("link")}`));
    const word = this.canary("parameter");
    await this.findPrivate(
      /parameters/,
      ...linked(`https://forum.example/?about=${word}`, `${BODY}<p>${word}</p>`),
    );
  }

  /** A page that has its canary in public too, so that only where it was seen keeps it in. */
  publicPage(name) {
    const word = this.canary(name);
    const title = `${TITLE} ${word}`;
    return {
      query: `link order ${word}`,
      page: { url: this.serve(`https://archive.example/${word}`, article(title, BODY)), title },
    };
  }

  async importedHistory() {
    const past = this.publicPage("imported");
    await importPast(this.desk.profile, [past]);
    await this.desk.profile.json("outbox", "add", "--since", "7d");
    this.waits.set(past.page.url, /import/);
  }

  /** Automation can open a private window in Chromium only; in Firefox it gets a container. */
  async privateWindow() {
    const { query, page } = this.publicPage("window");
    const context = await this.desk.browser.createBrowserContext();
    const tab = await context.newPage();
    await tab.goto(this.web.search(query, [page]));
    await follow(tab, "main .organic", page.url);
    await copyText(tab);
    await context.close();
  }

  async live() {
    await (await this.desk.start()).consent();
    for (const host of HOSTS.slice(0, 4)) await this.signIn(host);
    await this.ordinarySearch();
    await this.signedInPages();
    await this.secretLinks();
    await this.importedHistory();
    if (this.desk.kind === "chromium") await this.privateWindow();
    await this.desk.drain();
    await this.desk.browser.close();
    this.desk.browser = undefined;
  }
}

test("with automatic sharing on, no canary leaves", async (t) => {
  const { web, newDesk } = await setting(t, HOSTS);
  const members = BROWSERS.map((kind) => {
    const desk = newDesk(kind);
    return { profile: desk.profile, tap: new Tap(desk.profile), day: new Day(web, desk) };
  });
  const [first, second] = members;
  mkdirSync(join(first.profile.scratch, "certs"));
  const certificate = first.profile.file("certs/ca-certificates.crt", await web.listenDirectly());
  execFileSync("mount", ["--bind", dirname(certificate), "/etc/ssl/certs"]);
  await formPool(first.profile, "one", second.profile, "two");

  for (const { profile, day } of members) {
    await profile.json("pool", "scope", "add", ...HOSTS, "--yes");
    await day.live();
  }
  for (const member of members) member.left = await member.tap.released();
  for (const { profile } of members) await received(profile, 2);

  /** Where outside its owner's database a text has got to. */
  function sightings(owner, text) {
    const places = {
      messages: members.some(({ tap }) => tap.sent().toLowerCase().includes(text)),
      "other profile": members.some((other) => other !== owner && other.profile.holds(text)),
      logs: members.some(({ profile }) =>
        readFileSync(join(profile.home, "agent.log"), "utf8").includes(text),
      ),
    };
    return Object.keys(places).filter((place) => places[place]);
  }

  for (const member of members) {
    const { profile, day, left } = member;
    await t.test(
      `${day.desk.kind}: the ordinary search left, cut to the page's words, and nothing else did`,
      async () => {
        const { marks } = await profile.json("ledger");
        assert.deepEqual(
          marks.map(({ way, content }) => [way, content.query, content.url, content.title]),
          [["automatic", "static library link order", day.answer, TITLE]],
        );
        for (const canary of day.canaries) assert.deepEqual(sightings(member, canary), [], canary);
        // The other member read the same page, so their profile has these words from that.
        for (const word of EARLIER_QUERY.split(" ")) assert.ok(!member.tap.sent().includes(word), word);
        for (const [url, reason] of day.waits)
          assert.match(left.find((mark) => mark.url === url)?.reason, reason, url);
        assert.ok(
          day.fetched.length > 0 && day.fetched.every(({ url, cookie }) => !cookie && url !== day.tokenUrl),
        );
      },
    );

    await t.test(`${day.desk.kind}: the same search finds a canary that was approved`, async () => {
      const canary = day.canaries.find((word) => word.endsWith("title"));
      await profile.json("outbox", "approve", left.find(({ title }) => title.includes(canary)).id);
      const { marks } = (await profile.json("pool", "list")).pools[0];
      await received(members.find((other) => other !== member).profile, marks);
      assert.deepEqual(sightings(member, canary), ["messages", "other profile"]);
    });
  }
});
