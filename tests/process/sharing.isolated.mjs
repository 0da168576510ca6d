// Run by sharing.test.mjs. Real agents share what a scripted browser reports, from a web that they really fetch.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { Host } from "../support/host.mjs";
import { buildNetwork, GLOBAL } from "../support/isolated.mjs";
import { ORDINARY_SEARCHES } from "../support/ordinary-searches.mjs";
import { pdf } from "../support/pdf.mjs";
import { Profile, until } from "../support/profile.mjs";
import { received, Tap } from "../support/tap.mjs";

const SITES = ORDINARY_SEARCHES.map((_, at) => `site${at}.example`);
buildNetwork({ ...Object.fromEntries(SITES.map((site) => [site, GLOBAL])), "lan.example": "10.0.0.5" });

const TITLE = "Link order";
const TEXT = "The linker reads static libraries from left to right, and only once.";
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const answer = (status, headers, body) => (response) => response.writeHead(status, headers).end(body);
const page = ({ title = TITLE, text = TEXT, more = "", headers } = {}) =>
  answer(
    200,
    { "content-type": "text/html; charset=utf-8", ...headers },
    `<title>${escaped(title)}</title><nav>Home</nav><main><p>${escaped(text)}</p></main>${more}`,
  );
const at = (site, path = "/") => `http://${SITES[site]}${path}`;

/** A founder whose agent is tapped, on a web of `pages`, by URL. */
async function member(t, pages = {}) {
  const asked = [];
  const server = createServer((request, response) => {
    const url = `http://${request.headers.host}${request.url}`;
    asked.push(url);
    (pages[url] ?? answer(404))(response);
  });
  await once(server.listen(80, "::"), "listening");
  t.after(() => once(server.close(), "close", server.closeAllConnections()));
  const profile = new Profile(t);
  const tap = new Tap(profile);
  await profile.json("pool", "create", "team", "--listen", "127.0.0.1:0");
  const host = new Host(t, profile);
  let searches = 0;
  /** Reports a search that ends on `url`, which the engine listed or a result at `from` links to. */
  function find(url, { query = "link order", title = TITLE, text = TEXT, from } = {}) {
    const [search, result, visit] = ["search", "result", "page"].map((name) => `${name}-${++searches}`);
    const events = [
      { visit: search, type: "visit", url: "https://engine.example/", how: "typed" },
      { visit: search, type: "search", engine: "engine", query, results: [{ url: from ?? url }] },
      ...(from ? [{ visit: result, type: "visit", url: from, from: search, how: "link" }] : []),
      { visit, type: "visit", url, title, from: from ? result : search, how: "link" },
      ...(text ? [{ visit, type: "text", text }] : []),
      { visit, type: "copy" },
    ];
    const time = Date.now();
    return host.call("events.record", {
      browser: "test",
      events: events.map((event, index) => ({ id: `${visit}-${index}`, time, ...event })),
    });
  }
  const scope = (...args) => profile.json("pool", "scope", ...args);
  return { profile, tap, find, scope, asked };
}

async function colleagueOf(t, profile) {
  const colleague = new Profile(t);
  await colleague.json("pool", "join", (await profile.json("pool", "invite", "team")).invite, "--yes");
  return colleague;
}

const hostsOf = (list) => list.map(({ host, internal }) => (internal ? `internal ${host}` : host));

test("at least 90% of ordinary searches are shared without a click", async (t) => {
  const urls = ORDINARY_SEARCHES.map(([, path], site) => at(site, path));
  const pages = Object.fromEntries(
    ORDINARY_SEARCHES.map(([, , title, text], site) => [urls[site], page({ title, text })]),
  );
  const { profile, tap, find, scope } = await member(t, pages);
  await scope("add", ...SITES, "--yes");
  for (const [site, [query, , title, text, linked]] of ORDINARY_SEARCHES.entries()) {
    await find(urls[site], { query, title, text, from: linked && "https://elsewhere.example/" });
  }
  await tap.checked();
  assert.equal((await profile.json("ledger")).total, 0);
  const left = await tap.released();
  const shared = (await profile.json("ledger")).marks.map(({ content }) => content.url).reverse();
  t.diagnostic(`${shared.length} of ${urls.length}`);
  assert.ok(shared.length >= 0.9 * urls.length, JSON.stringify(left, null, 1));
  assert.notDeepEqual(
    shared,
    urls.filter((url) => shared.includes(url)),
  );
  await received(await colleagueOf(t, profile), shared.length);
});

test("what fails a check waits with its reason, and what may not be fetched is not", async (t) => {
  const signIn = '<form><input type="password"></form>';
  const long = { text: `${TEXT} `.repeat(20), more: signIn };
  const cases = [
    [at(0), page({ more: '<meta name="Robots" content="follow, NoIndex">' }), /not to list/],
    [at(1), page({ headers: { "x-robots-tag": ["nofollow", "googlebot: none"] } }), /not to list/],
    [at(2), page({ more: signIn }), /asks to sign in/],
    [at(3), page(long), /asks for a password/, { text: "" }],
    [at(4), answer(403), /answered 403/],
    [at(5), answer(302, { location: at(20) }), /outside your scope/],
    [
      at(6),
      page({ title: "Link order by me@mail.example", text: `${TEXT} by me mail example` }),
      /title has a mail address/,
      { title: "Link order by me" },
    ],
    ["http://lan.example/", page(), /not a public one/],
    [at(7, "/reset/abc"), page(), /looks private/],
    [at(8), page(), /internal/],
    [at(9), page(), /not in your scope/],
    [at(10), page(long), undefined],
    [at(10, "/contrib/admin/"), page(), undefined],
    [at(10, "/admin/"), page(), /looks private/, { from: "https://elsewhere.example/" }],
    [at(11), page({ more: '<meta name="robots" content="max-image-preview:none">' }), undefined],
    [
      at(12, "/a.pdf"),
      answer(200, { "content-type": "application/pdf" }, pdf("Link order matters")),
      undefined,
      { title: "a.pdf", text: "Link order matters" },
    ],
  ];
  const { profile, tap, find, scope, asked } = await member(t, Object.fromEntries(cases));
  await scope("add", ...SITES.slice(0, 8), ...SITES.slice(10, 13), "lan.example", "--yes");
  await scope("add", "--internal", SITES[8]);
  for (const [url, , , seen] of cases) await find(url, seen);
  const left = await tap.released();
  for (const [url, , reason] of cases) {
    assert.match(left.find((mark) => mark.url === url)?.reason ?? "shared", reason ?? /^shared$/, url);
  }
  for (const url of [at(7, "/reset/abc"), at(8), at(9), at(20), "http://lan.example/"])
    assert.ok(!asked.includes(url), url);
  assert.match((await profile.run(["outbox", "list"])).stdout, /Needs approval: the site is internal/);
});

test("a fetch that fails for the moment is tried again, and a discarded mark stays", async (t) => {
  const pages = { [at(0)]: (response) => response.destroy(), [at(1)]: page() };
  const { profile, tap, find, scope } = await member(t, pages);
  await scope("add", SITES[0], SITES[1], "--yes");
  await find(at(0), { query: "link order unmentioned" });
  await find(at(1));
  const marks = await tap.outboxOnce(
    "both were tried",
    (mark) => mark.public || /not be fetched yet/.test(mark.reason),
  );
  await profile.json("outbox", "discard", marks.find(({ url }) => url === at(1)).id);
  pages[at(0)] = page();
  tap.skip(2);
  await tap.checked();
  assert.match(
    (await profile.run(["outbox", "list"])).stdout,
    /Will leave by itself, as:\n +Query: link order\n/,
  );
  const asking = (await profile.run(["outbox", "approve", "--site", SITES[0]])).stdout;
  assert.match(asking, /Query: link order unmentioned\n.*uncut/s);
  assert.doesNotMatch(asking, /Query: link order\n/);
  await tap.released();
  assert.deepEqual(
    (await profile.json("ledger")).marks.map(({ content }) => content.url),
    [at(0)],
  );
});

test("a scope widens only by a yes to the hosts that were shown", async (t) => {
  const { profile, scope } = await member(t);
  const colleague = await colleagueOf(t, profile);
  const theirs = (...args) => colleague.json("pool", "scope", ...args);
  const proposed = (count) =>
    until("the proposal has arrived", async () => {
      await colleague.json("pool", "sync");
      return (await theirs()).proposal.length === count;
    });
  await scope("propose", "a.example", "https://B.example/page");
  assert.deepEqual((await scope("propose", "--internal", "wiki")).hosts, []);
  await proposed(3);
  assert.deepEqual((await theirs()).hosts, []);

  const unasked = await colleague.run(["pool", "scope", "accept"], { input: "y\n" });
  assert.match(unasked.stdout, /a\.example.*b\.example.*VPN/s);
  assert.match(unasked.stderr, /nothing was changed/);
  assert.deepEqual(hostsOf((await theirs("accept", "b.example", "--yes")).hosts), ["b.example"]);
  await theirs("accept", "--yes");
  await scope("propose", "c.example");
  await proposed(4);
  const { hosts, unaccepted } = await theirs("team");
  assert.deepEqual([hosts, unaccepted].map(hostsOf), [
    ["a.example", "b.example", "internal wiki"],
    ["c.example"],
  ]);
  assert.equal((await scope("propose", "--withdraw", "c.example")).proposal.length, 3);

  await assert.rejects(theirs("propose", "d.example"), /administrator/);
  await assert.rejects(theirs("accept", "d.example", "--yes"), /not proposed/);
  await assert.rejects(theirs("add", "*.example.org", "--yes"), /exact hosts/);
  await assert.rejects(theirs("add", "git.corp", "--yes"), /named internal/);
  await assert.rejects(theirs("remove", "a.example", "d.example"), /not in your scope/);
  assert.equal((await theirs("remove", "a.example")).hosts.length, 2);
});

test("naming a host internal lets its marks be approved by site", async (t) => {
  const { profile, find, scope } = await member(t);
  await find("http://wiki:8080/builds");
  await find("http://wiki:8080/admin/users");
  const approve = async () => (await profile.json("outbox", "approve", "--site", "wiki", "--yes")).approved;
  assert.equal(await approve(), 0);
  await scope("add", "--internal", "wiki");
  assert.equal(await approve(), 1);
});

test("a page is shared under keywords, retracted from the ledger, and forgotten", async (t) => {
  const { profile, find } = await member(t);
  const colleague = await colleagueOf(t, profile);
  await find(at(0), { title: "Quokka \u001b[31mcare" });
  const unasked = await profile.run(["share", at(0), "marsupial", "me@mail.example"]);
  assert.match(
    unasked.stdout,
    /Query: marsupial me@mail.example\n +Title: Quokka \[31mcare\n.*\n +Look twice: .*mail/,
  );
  assert.equal((await profile.json("ledger")).total, 0);
  await assert.rejects(profile.json("share", "file:///etc/hosts", "hosts", "--yes"), /http or https/);
  await assert.rejects(profile.json("share", at(0), "?!", "--yes"), /word to search by/);

  await profile.json("share", at(0), "marsupial", "diet", "--yes");
  await received(colleague, 1);
  assert.equal((await colleague.json("rerank", "marsupial diet", at(1), at(0))).results[0].url, at(0));
  const [{ id, way }] = (await profile.json("ledger")).marks;
  assert.equal(way, "typed");
  assert.deepEqual(await profile.json("ledger", "retract", id), { retracted: 1 });
  await received(colleague, 0);
  assert.match((await profile.run(["ledger"])).stdout, /retracted \(typed, .*Query: marsupial diet/s);
  await profile.json("forget", "--query", "marsupial diet");
  assert.match((await profile.run(["ledger"])).stdout, /no longer kept/);
  assert.ok(!profile.holds("marsupial"));
});
