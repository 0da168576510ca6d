// Which text goes to which route, on a page whose clock, idle time and events are worked by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { importSource, parsePage } from "./source.mjs";

const { PageText } = await importSource("content/page-text.ts");

const SITE = "https://a.example/";
const STYLE = { display: "block", overflow: "visible", visibility: "visible" };
const line = (word, times = 12) => `${word} `.repeat(times).trim();

function open(t, ...lines) {
  const document = parsePage("<body>", SITE);
  const { Node, HTMLAnchorElement, MutationObserver } = document.defaultView;
  Object.defineProperty(document, "readyState", { value: "complete" });
  const [offers, timers, idlers, listeners] = [[], [], [], {}];
  const sendMessage = async ({ type, body }) => {
    if (type === "text") offers.push(body);
    return { value: true };
  };
  Object.assign(globalThis, {
    document,
    location: document.location,
    Node,
    HTMLAnchorElement,
    MutationObserver,
    window: { addEventListener: (type, listener) => Object.assign(listeners, { [type]: listener }) },
    getComputedStyle: () => STYLE,
    requestIdleCallback: (idler) => idlers.push(idler),
    chrome: { runtime: { sendMessage } },
  });
  let now = 0;
  t.mock.method(performance, "now", () => now);
  t.mock.method(globalThis, "setTimeout", (timer) => void timers.push(timer));

  const show = (...shown) => {
    document.body.innerHTML = shown.map((text) => `<p>${text}</p>`).join("");
  };
  show(...lines);
  const reporter = { url: SITE, recording: true, onResume: [] };
  const text = new PageText(reporter, () => {});
  /** Lets a minute pass, and grants idle time once. */
  async function step() {
    await tick();
    now += 60_000;
    for (const timer of timers.splice(0)) timer();
    for (const idler of idlers.splice(0)) idler({ timeRemaining: () => 50 });
    await tick();
  }
  return {
    reporter,
    show,
    step,
    async settle() {
      for (let round = 0; round < 4; round++) await step();
    },
    fire(type, tag = "button") {
      listeners[type]({ type, isTrusted: true, composedPath: () => [document.createElement(tag)] });
    },
    route(path) {
      text.leaving(true);
      reporter.url = SITE + path;
      text.moved(false);
    },
    /** The last text offered for a path, or why there is none. */
    at(path) {
      const offer = offers.findLast(({ url }) => url === SITE + path);
      return offer?.text ?? offer?.withheld;
    },
  };
}

test("a click between the reading of a route and its sending does not lose the text", async (t) => {
  const page = open(t, line("article", 100));
  await page.step();
  assert.equal(page.at(""), undefined);
  page.fire("click");
  page.show(line("next"));
  page.route("next");
  await page.settle();
  assert.deepEqual([page.at(""), page.at("next")], [line("article", 100), line("next")]);
});

test("typing ends the reading of later routes too, until a link leads to one", async (t) => {
  const page = open(t, line("welcome"));
  page.fire("click", "a");
  page.fire("beforeinput");
  page.route("chat");
  page.show(line("echo"));
  await page.settle();
  page.fire("click", "a");
  page.show(line("echo"), line("help"));
  page.route("help");
  await page.settle();
  assert.deepEqual([page.at("chat"), page.at("help")], ["typed", line("help")]);
});

test("what was shown during a pause is not kept under the routes that it lingers in", async (t) => {
  const page = open(t, line("welcome"));
  await page.settle();
  page.reporter.recording = false;
  page.show(line("secret"), line("other"));
  page.route("one");
  page.reporter.recording = true;
  for (const resume of page.reporter.onResume) resume();
  page.show(line("secret"), line("first"));
  await page.settle();
  page.route("two");
  page.show(line("secret"), line("second"));
  await page.settle();
  assert.deepEqual([page.at("one"), page.at("two")], [line("first"), line("second")]);
});

test("a route is not read if the typed-in page before it was too large to note", async (t) => {
  const page = open(t, ...Array(3000).fill("filler"));
  page.fire("beforeinput");
  page.fire("click", "a");
  page.route("next");
  page.show(line("echo"));
  await page.settle();
  assert.equal(page.at("next"), "lingering");
});
