// The whole web, on loopback. Browsers use it as their proxy and it answers for every host itself, so
// pages keep their real addresses and no request can go anywhere else.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { article, resultPage, searchUrl } from "./pages.mjs";

function selfSigned(hosts = []) {
  const folder = mkdtempSync(join(tmpdir(), "waymark-tls-"));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -keyout key -out cert";
  const names = hosts.length > 0 ? ["-addext", `subjectAltName=${hosts.map((host) => `DNS:${host}`)}`] : [];
  execFileSync("openssl", [...request.split(" "), ...names], { cwd: folder, stdio: "pipe" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name)));
  rmSync(folder, { recursive: true });
  return { key, cert };
}

/** Engines' redirect links answer with a page that sends the tab on by script. */
function engineRedirect({ pathname, searchParams }) {
  const encoded = pathname === "/ck/a" && Buffer.from(searchParams.get("u").slice(2), "base64url").toString();
  const target = encoded || searchParams.get("uddg");
  return target && `<script>location.replace(${JSON.stringify(target)})</script>`;
}

/** Its certificate names the `hosts`. */
export async function startWeb(hosts) {
  const pages = new Map();

  async function serve(request, response) {
    const url = new URL(request.url, `https://${request.headers.host}`);
    if (request.method === "POST") url.search = await text(request);
    url.search = url.searchParams.toString();
    const page = pages.get(url.href) ?? engineRedirect(url) ?? article(`Page ${url.pathname}`);
    if (typeof page === "function") page(response);
    else response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
  }

  const identity = selfSigned(hosts);
  const secure = https.createServer(identity, serve);
  const proxy = http.createServer(serve);
  const tunnels = new Set();
  proxy.on("connect", (_, socket) => {
    tunnels.add(socket.on("error", () => {}).on("close", () => tunnels.delete(socket)));
    socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    secure.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  const web = {
    port: proxy.address().port,
    /** Serves `page` (HTML, or a function of the response) at `address`. Other addresses get an article. */
    page(address, page) {
      const url = new URL(address);
      url.search = url.searchParams.toString();
      pages.set(url.href, page);
      return address;
    },
    /** Serves a PDF. Gives a list that gathers the method of each request for it. */
    pdf(address, file, headers = {}) {
      const served = [];
      web.page(address, (response) => {
        served.push(response.req.method);
        response.writeHead(200, { "content-type": "application/pdf", ...headers }).end(file);
      });
      return served;
    },
    redirect(address, location) {
      return web.page(address, (response) => response.writeHead(302, { location }).end());
    },
    /** Serves a search and the pages that it finds; gives the search's address. */
    search(query, results, { engine = "google", ...options } = {}) {
      for (const { url, title } of results) if (!pages.has(url)) web.page(url, article(title));
      return web.page(searchUrl(query, engine), resultPage(engine, query, results, options));
    },
    /** Answers without the proxy too, as an agent needs. For a network namespace. Gives the certificate. */
    async listenDirectly() {
      await once(secure.listen(443, "::"), "listening");
      return identity.cert;
    },
    close() {
      secure.close().closeAllConnections();
      for (const socket of tunnels) socket.destroy();
      proxy.closeAllConnections();
      proxy.close();
    },
  };
  return web;
}
