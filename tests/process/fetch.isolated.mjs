// Run by fetch.test.mjs, in new network and mount namespaces.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Host } from "../support/host.mjs";
import { buildNetwork, GLOBAL } from "../support/isolated.mjs";
import { pdf } from "../support/pdf.mjs";
import { Profile, until } from "../support/profile.mjs";
import { search } from "../support/searches.mjs";

const PUBLIC = {
  six: "2a00:1::1",
  ...Object.fromEntries([..."abcdefghijklmnop"].map((name) => [name, GLOBAL])),
};
const PRIVATE = {
  lan: "10.0.0.5",
  link: "169.254.7.7",
  shared: "100.64.0.5",
  unique: "fd00::5",
  nat64: "64:ff9b::a00:5",
};
const LOCAL = { loop: "127.0.0.1", loop6: "::1", mapped: "::ffff:10.0.0.5" };

const HOSTS = Object.entries({ ...PUBLIC, ...PRIVATE, ...LOCAL }).map(([name, at]) => [
  `${name}.example`,
  at,
]);
buildNetwork(Object.fromEntries(HOSTS), Object.values({ ...PUBLIC, ...PRIVATE }));

const answer = (status, headers, body) => (response) => response.writeHead(status, headers).end(body);
const html = (body) => answer(200, { "content-type": "text/html" }, body);
const redirect = (location) => answer(302, { location, "set-cookie": "id=1" });

/** Serves `pages`, by "name/path", on every address, to a profile that has visited `visited`. */
async function web(t, pages, visited = Object.keys(pages), env = {}) {
  const requests = [];
  let connections = 0;
  const server = createServer((request, response) => {
    const page = request.headers.host.replace(".example", "") + request.url;
    requests.push({ page, headers: request.headers, time: performance.now() });
    (pages[page] ?? answer(404))(response);
  }).on("connection", () => connections++);
  await once(server.listen(80, "::"), "listening");
  t.after(() => server.close().closeAllConnections());

  const profile = new Profile(t);
  Object.assign(profile.env, env);
  const host = new Host(t, profile);
  const url = (page) => `http://${page.replace("/", ".example/")}`;
  const events = visited.map((page, index) => {
    return {
      id: `e${index}`,
      visit: `v${index}`,
      time: Date.now() - 1000 - index,
      type: "visit",
      url: url(page),
      how: "typed",
    };
  });
  await host.call("events.record", { browser: "test", events });
  const kept = async (page) => {
    const request = { jsonrpc: "2.0", id: 1, method: "pages.get", params: { url: url(page) } };
    return JSON.parse((await profile.run(["api"], { input: `${JSON.stringify(request)}\n` })).stdout).result
      .page;
  };
  const asked = () => requests.map(({ page }) => page);
  const reason = (progress, page) => progress.problems.find((problem) => problem.url === url(page))?.reason;
  return { profile, host, requests, asked, kept, url, reason, connections: () => connections };
}

/** The agent's sockets that are not local ones. */
async function networkSockets(profile) {
  const { pid } = await profile.json("status");
  const tables = ["tcp", "tcp6", "udp", "udp6"]
    .map((name) => readFileSync(`/proc/${pid}/net/${name}`, "utf8"))
    .join("");
  return readdirSync(`/proc/${pid}/fd`).filter((fd) => {
    try {
      return tables.includes(` ${readlinkSync(`/proc/${pid}/fd/${fd}`).match(/^socket:\[(\d+)/)[1]} `);
    } catch {
      return false;
    }
  });
}

test("HTML, plain text and PDF are fetched on request, anonymously, and then no socket is left", async (t) => {
  const latin = Buffer.from(
    "<meta charset=latin1><title>Caf\xe9</title><nav>Menu</nav><p>Cr\xe8me",
    "latin1",
  );
  const pages = {
    "a/page": answer(200, { "content-type": "text/html", "content-encoding": "gzip" }, gzipSync(latin)),
    "b/notes": answer(200, { "content-type": "text/plain; charset=utf-8" }, "naïve\x1b\r\n\r\nnotes"),
    "c/paper": answer(200, { "content-type": "application/octet-stream" }, pdf("Stripes", "On stripes")),
    "six/old": redirect("new"),
  };
  const proxy = { http_proxy: "http://p.example", ALL_PROXY: "http://p.example", no_proxy: "", NO_PROXY: "" };
  const { profile, requests, kept } = await web(
    t,
    { ...pages, "six/new": html("Moved here") },
    Object.keys(pages),
    proxy,
  );
  assert.equal((await profile.json("fetch", "--status")).running, false);
  assert.deepEqual(requests, []);

  assert.deepEqual(await profile.json("fetch"), {
    running: false,
    waiting: 0,
    fetched: 4,
    failed: 0,
    withheld: 0,
    problems: [],
  });
  const found = await Promise.all(Object.keys(pages).map(kept));
  assert.deepEqual(
    found.map(({ title, text }) => [title, text]),
    [
      ["Café", "Crème"],
      ["", "naïve\nnotes"],
      ["On stripes", "Stripes"],
      ["", "Moved here"],
    ],
  );
  for (const { headers } of requests)
    assert.deepEqual(Object.keys(headers).sort(), ["accept", "accept-encoding", "host", "user-agent"]);
  assert.deepEqual(await networkSockets(profile), []);
  assert.equal((await profile.json("fetch")).waiting, 0);
  assert.equal(requests.length, 5);
});

test("no connection is made to an address that is not global, through a redirect either", async (t) => {
  const targets = Object.keys({ ...PRIVATE, ...LOCAL }).map((name) => `${name}/`);
  const { profile, asked, connections } = await web(t, { "a/": redirect("http://lan.example/inside") }, [
    "a/",
    ...targets,
  ]);
  const { problems } = await profile.json("fetch");
  assert.deepEqual(
    problems.map(({ reason }) => reason),
    Array(targets.length + 1).fill("its address is not a public one"),
  );
  assert.deepEqual([asked(), connections()], [["a/"], 1]);
});

test("URLs that look private, and blocked or hidden pages, are not requested", async (t) => {
  const pages = {
    "a/": redirect("/account/settings"),
    "b/": redirect(`http://${GLOBAL}/`),
    "c/": redirect("file:///nonexistent"),
    "d/": redirect("http://e.example/blocked"),
  };
  const others = ["e/", "f/reset/a1B2c3D4e5F6g7H8i9", "f/#/route"];
  const { profile, host, asked } = await web(t, pages, [...Object.keys(pages), ...others]);
  const hidden = {
    id: "h",
    visit: "h",
    time: Date.now(),
    type: "visit",
    url: "http://g.example/",
    how: "typed",
  };
  await host.call("events.record", { browser: "cleared", events: [hidden] });
  await host.call("history.cleared", { browser: "cleared", time: Date.now() });
  await profile.json("sites", "block", "e.example");
  const { failed, withheld } = await profile.json("fetch");
  assert.deepEqual([failed, withheld, asked().sort()], [4, 2, Object.keys(pages)]);
});

test("a page that is something else, or too much, fails with its reason", async (t) => {
  const bomb = gzipSync(Buffer.alloc(100 << 20, "a"));
  const cases = {
    "a/doc": [html("<h1>Welcome</h1><form><input type=password></form>"), /sign in/],
    "b/doc": [html("<title>Page not found</title>Sorry."), /error page/],
    "c/doc": [answer(500, {}, "Oops"), /500/],
    "d/doc": [answer(200, { "content-type": "image/png" }, "PNG"), /not HTML/],
    "e/doc": [answer(200, { "content-type": "text/html", "content-encoding": "gzip" }, bomb), /too large/],
    "f/doc": [redirect("/"), /another page/],
    "g/doc": [redirect("/doc"), /too often/],
    "h/doc": [html("<div id=app></div><script>start()</script>"), /no text/],
  };
  const pages = {
    "f/": html("Front page"),
    ...Object.fromEntries(Object.entries(cases).map(([page, [serve]]) => [page, serve])),
  };
  const { profile, reason, requests } = await web(t, pages, Object.keys(cases));
  const progress = await profile.json("fetch");
  for (const [page, [, expected]] of Object.entries(cases)) assert.match(reason(progress, page), expected);

  pages["c/doc"] = html("Mended");
  const before = requests.length;
  assert.equal((await profile.json("fetch")).fetched, 0);
  assert.equal((await profile.json("fetch", "--retry", "--site", "c.example")).fetched, 1);
  assert.equal(requests.length, before + 1);
});

test("a host is given a pause, and the longer one that it asks for", async (t) => {
  const answers = [answer(429, { "retry-after": "4" }), html("One")];
  const { profile, requests, asked } = await web(t, {
    "a/1": (response) => answers.shift()(response),
    "a/2": html("Two"),
  });
  assert.equal((await profile.json("fetch")).fetched, 2);
  assert.deepEqual(asked(), ["a/1", "a/1", "a/2"]);
  // Load can only make a pause longer.
  assert.ok(requests[1].time - requests[0].time > 3900 && requests[2].time - requests[1].time > 1900);
});

test("a stalled host holds up nothing, and its page survives a stop and a kill", async (t) => {
  const pages = { "a/": () => {}, "b/": html("Quick") };
  const { profile, asked, kept } = await web(t, pages);
  const stalled = (times) =>
    until("it is asked", () => asked().filter((page) => page === "a/").length === times);
  await profile.json("fetch", "--background");
  await stalled(1);
  await until("the other is fetched", async () => (await profile.json("fetch", "--status")).fetched === 1);
  assert.equal((await profile.json("rerank", "quick", "https://r.example/")).results.length, 1);
  const stopped = await profile.json("fetch", "--stop");
  assert.deepEqual([stopped.running, stopped.waiting, await networkSockets(profile)], [false, 1, []]);

  await profile.json("fetch", "--background");
  await stalled(2);
  await profile.kill();
  pages["a/"] = html("At last");
  await until("it has finished", async () => !(await profile.json("fetch", "--status")).running);
  assert.equal((await kept("a/")).text, "At last");
  assert.equal(asked().length, 4);
});

test("a page that is forgotten or blocked while it is on its way is not kept", async (t) => {
  const held = [];
  const hold = (response) => held.push(response);
  const { profile, url, kept } = await web(t, { "a/quagga": hold, "b/": hold });
  const finished = profile.json("fetch");
  await until("both are asked for", () => held.length === 2);
  await profile.json("forget", "--url", url("a/quagga"));
  await profile.json("sites", "block", "b.example");
  for (const response of held) html("<title>okapi</title>Text")(response);
  assert.equal((await finished).fetched, 0);
  assert.equal((await kept("b/")).text, "");
  assert.ok(!profile.holds("quagga") && !profile.holds("okapi"));
});

test("HTTPS needs a certificate that the system trusts, for that host", async (t) => {
  const profile = new Profile(t);
  const certify = (name) => {
    const [key, cert] = ["key", "crt"].map((kind) => join(profile.scratch, `${name}.${kind}`));
    const request = `req -x509 -newkey ed25519 -nodes -subj /CN=${name} -addext subjectAltName=DNS:${name}.example`;
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
    return { key: readFileSync(key), cert: readFileSync(cert) };
  };
  const [trusted, unknown] = ["a", "b"].map(certify);
  mkdirSync(join(profile.scratch, "certs"));
  execFileSync("mount", [
    "--bind",
    dirname(profile.file("certs/ca-certificates.crt", trusted.cert)),
    "/etc/ssl/certs",
  ]);
  const asked = [];
  const server = createSecureServer(trusted, (request, response) => {
    asked.push(request.headers.host);
    html("Secure")(response);
  });
  server.addContext("b.example", unknown);
  await once(server.listen(443, "::"), "listening");
  t.after(() => server.close().closeAllConnections());

  await profile.import(search("tls", ...[..."abc"].map((name) => [`https://${name}.example/`, 9])));
  const { fetched, problems } = await profile.json("fetch");
  assert.deepEqual([fetched, problems.length, asked], [1, 2, ["a.example"]]);
  for (const { reason } of problems) assert.match(reason, /certificate/);
});
