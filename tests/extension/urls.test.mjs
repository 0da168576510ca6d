import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./source.mjs";

const { storableUrl } = await importSource("shared/urls.ts");
const { tidy } = await importSource("shared/text.ts");
const { engineAt, pageKey, redirectTarget } = await importSource("engines/rules.ts");

test("credentials are cut from every part of a URL, and the rest keeps its spelling", () => {
  const long = "0123456789abcdef";
  for (const [given, kept] of [
    ["https://user:pass@a.example/", "https://a.example/"],
    ["https://a.example/?x=a+b%20c&Token=1&flag", "https://a.example/?x=a+b%20c&flag"],
    ["https://a.example/?%74oken=1", "https://a.example/"],
    ["https://a.example/?X-Amz-Signature=1&y=2", "https://a.example/?y=2"],
    [`https://a.example/?code=404&state=${long}`, "https://a.example/?code=404"],
    ["https://a.example/#access_token=1&tab=2", "https://a.example/#tab=2"],
    ["https://a.example/#/route?token=1&y=2", "https://a.example/#/route?y=2"],
    ["https://a.example/a;jsessionid=1;v=2/b", "https://a.example/a;v=2/b"],
    ["https://a.example/?next=%2Freset%3Ftoken%3D1&y=2", "https://a.example/?y=2"],
    ["https://a.example/?code=ERR_SSL_PROTOCOL_ERROR", "https://a.example/?code=ERR_SSL_PROTOCOL_ERROR"],
    ["https://a.example/#token", "https://a.example/#token"],
  ]) {
    assert.equal(storableUrl(given), kept);
  }
});

test("only http and https URLs that the agent accepts can be stored", () => {
  for (const url of [
    "javascript:alert(1)",
    "file:///a",
    "nonsense",
    `https://a.example/${"x".repeat(8192)}`,
  ]) {
    assert.equal(storableUrl(url), undefined);
  }
});

test("text is well formed even where the cap splits a character", () => {
  assert.equal(tidy(" a\n b \ud800 😀"), "a b \ufffd 😀");
  assert.equal(tidy(`${"x".repeat(1023)}😀`), `${"x".repeat(1023)}\ufffd`);
});

test("only a built-in engine's own result pages over https are result pages", () => {
  assert.equal(engineAt("https://www.google.com/search?q=a").id, "google");
  for (const url of [
    "http://www.google.com/search?q=a",
    "https://www.google.com.other.example/search?q=a",
    "https://sites.google.com/search?q=a",
    "https://www.google.com/maps?q=a",
    "https://duckduckgo.com/",
  ]) {
    assert.equal(engineAt(url), undefined, url);
  }
});

test("redirect links unwrap to web pages only", () => {
  const bing = (target) => `https://www.bing.com/ck/a?u=a1${Buffer.from(target).toString("base64url")}`;
  assert.equal(redirectTarget(bing("https://a.example/é?>>>")), "https://a.example/%C3%A9?%3E%3E%3E");
  assert.equal(redirectTarget("https://www.google.com/url?q=&url=https://a.example/"), "https://a.example/");
  assert.equal(redirectTarget(bing("javascript:alert(1)")), undefined);
  assert.equal(redirectTarget("https://www.bing.com/ck/a?u=a1***"), undefined);
  assert.equal(redirectTarget("https://other.example/url?q=https://a.example/"), undefined);
});

test("a page keeps its key through tracking parameters, anchors and an engine's rewriting", () => {
  const same = (a, b) => pageKey(a) === pageKey(b);
  assert.ok(same("https://a.example/?utm_source=x#part", "https://a.example/"));
  assert.ok(same("https://www.google.com/search?q=a+b&sei=1", "https://www.google.com/search?q=a%20b"));
  assert.ok(!same("https://a.example/#/one", "https://a.example/#/two"));
  assert.ok(!same("https://www.google.com/search?q=a", "https://www.google.com/search?q=a&start=10"));
});
