// Decides when the page's text is read, and to which address it belongs.
//
// A single-page application changes its address and its content at different moments, in either order. So
// on a change of route the old text is taken only from a page that has not begun to change, and the new
// text only once it differs from the old.
import { engineAt } from "../engines/rules";
import { client, type PageText as Offer, type PageRequests } from "../shared/messages";
import { chooseLines, contentOf, lengthOf, mayBeArticle, withoutLingering } from "../text/choose";
import { type Line, NODES_A_STEP, type Reading, readLines } from "../text/lines";
import { listen } from "./listen";
import type { Reporter } from "./reporter";

/** The page is read once it has not changed for this long, or has kept changing for `RESTLESS_MS`. */
const QUIET_MS = 800;
const RESTLESS_MS = 5000;
/** The least time between two readings doubles from `QUIET_MS` to this. */
const LONGEST_REST_MS = 60_000;
const MAX_VERSIONS = 30;
/** On leaving there is no idle time, so only a page of at most this many nodes is read. */
const MAX_NODES_AT_ONCE = 5000;
/** Fewer new characters than this are a counter or a "Loading…", unless the text itself is short. */
const MIN_NEWS = 40;
const SHORT_TEXT = 200;
/** A change this shortly before a new address may be the new route's. */
const ROUTING_MS = 250;
const CHANGES = { childList: true, characterData: true, subtree: true };

const ask = client<PageRequests>();
const idle = () => new Promise<IdleDeadline>((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
/** Clocks and counters are no news. */
const gist = ({ text }: Line) => text.replace(/\d+/g, "0");

/** What is known of the text at one address. */
class Route {
  /** The page's content when it was last read. */
  seen?: string[];
  /** The gist of each line that the last version was chosen from. */
  offered = new Set<string>();
  /** Those of them that were passed over. */
  passedOver = new Set<string>();
  length = 0;
  versions = 0;
  /** Those in idle time. */
  readings = 0;
  lastReading = Number.NEGATIVE_INFINITY;
  lastAtOnce = Number.NEGATIVE_INFINITY;
  /** A page may echo what is typed, as a preview does, so typing ends the reading. */
  typedIn = false;
  /** Lines that were shown while reading was barred, and may linger. */
  barredLines = new Set<string>();
  /** Those lines are not known, so nothing is read. */
  withheld = false;

  /** `before` is the content of the route that this one follows. */
  constructor(readonly before: string[] = []) {}
}

export class PageText {
  #route = new Route();
  #observer = new MutationObserver(() => this.#changed());
  #timer?: ReturnType<typeof setTimeout>;
  /** Since when the page may differ from the last reading. */
  #unreadSince?: number;
  #lastChange = 0;
  /** When the page last may have changed, if only in style. */
  #lastStir = 0;
  #lastPress = Number.NEGATIVE_INFINITY;
  /** Set while the last press was a click on a link. `shown` is what a typed-in page showed at that time. */
  #linkClick?: { shown?: Set<string> };
  #busy = false;
  /** Counts readings and routes. A reading in idle time gives up when it moves on. */
  #turn = 0;
  #tooLargeAtOnce = false;

  /** `onContent` is called once the page is known to show what belongs to its address. */
  constructor(
    private readonly reporter: Reporter,
    private readonly onContent: () => void,
  ) {
    if (document.readyState === "loading") listen(document, ["DOMContentLoaded"], () => this.#watch());
    else this.#watch();
    reporter.onResume.push(() => this.#watch());
    // Text also appears by a change of style, which is too costly to observe.
    listen(window, ["load", "scrollend", "toggle", "pageshow"], ({ target, type }) => {
      if (type !== "load" || target === document) this.#stirred();
    });
    listen(window, ["click", "keydown"], (event) => {
      const click = event.type === "click";
      const onLink = click && event.composedPath().some((node) => node instanceof HTMLAnchorElement);
      if (onLink || (click && this.#route.versions === 0)) this.#readAtOnce();
      if (click) this.#stirred();
      // By the time that the address changes, the next route may have been drawn.
      const typedIn = this.#route.typedIn && reporter.recording && !engineAt(reporter.url);
      this.#linkClick = onLink ? { shown: typedIn ? snapshot() : undefined } : undefined;
      this.#lastPress = performance.now();
    });
    listen(window, ["beforeinput"], () => {
      if (this.#route.versions === 0) this.#readAtOnce();
      if (!this.#route.typedIn && this.#reads) this.#offer({ withheld: "typed" });
      this.#route.typedIn = true;
      this.#linkClick = undefined;
      this.#turn++;
    });
    listen(window, ["beforeunload"], () => this.#readAtOnce());
  }

  /** The document is about to take another address. `pressed`: the user has just clicked or typed. */
  leaving(pressed: boolean): void {
    if (this.#observer.takeRecords().length > 0) this.#changed();
    const settledBy = pressed ? this.#lastPress : performance.now() - ROUTING_MS;
    if (this.#lastChange < settledBy) this.#readAtOnce();
  }

  /** The document has another address. `renamed`: it is the same page under a better name. */
  moved(renamed: boolean): void {
    const { seen, before, typedIn, withheld, barredLines } = this.#route;
    const { recording, hushed, url } = this.reporter;
    const route = new Route(renamed ? before : (seen ?? before));
    route.typedIn = typedIn && (renamed || !this.#linkClick);
    if (recording && !typedIn && !withheld) {
      route.barredLines = seen ? new Set(seen.filter((text) => barredLines.has(text))) : barredLines;
    } else if (!route.typedIn && !hushed && !engineAt(url)) {
      const shown = (recording ? this.#linkClick?.shown : undefined) ?? snapshot();
      if (shown) route.barredLines = shown;
      route.withheld = !shown;
    }
    this.#route = route;
    this.#linkClick = undefined;
    this.#turn++;
    this.#unreadSince = undefined;
    this.#watch();
  }

  get #reads(): boolean {
    const { typedIn, withheld, versions } = this.#route;
    const { recording, url } = this.reporter;
    return recording && !typedIn && !withheld && versions < MAX_VERSIONS && !engineAt(url);
  }

  #watch(): void {
    const { typedIn, withheld } = this.#route;
    if (this.reporter.recording && (typedIn || withheld) && !engineAt(this.reporter.url)) {
      this.#offer({ withheld: typedIn ? "typed" : "lingering" });
    }
    if (!this.#reads || document.readyState === "loading") return;
    this.#observer.observe(document, CHANGES);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#changed();
  }

  #changed(): void {
    this.#lastChange = performance.now();
    this.#stirred();
  }

  #stirred(): void {
    this.#lastStir = performance.now();
    this.#unreadSince ??= this.#lastStir;
    this.#schedule();
  }

  /** Reads the page when that is due. Changes only move the times, so they cost next to nothing. */
  #schedule(): void {
    if (!this.#reads) this.#observer.disconnect();
    if (!this.#reads || document.readyState === "loading") return;
    if (this.#unreadSince === undefined || this.#timer !== undefined || this.#busy) return;
    const { readings, lastReading } = this.#route;
    const quiet = Math.min(
      Math.max(this.#lastChange, this.#unreadSince) + QUIET_MS,
      this.#unreadSince + RESTLESS_MS,
    );
    const rested = lastReading + Math.min(QUIET_MS * 2 ** (readings - 1), LONGEST_REST_MS);
    const wait = Math.max(quiet, rested) - performance.now();
    const resume = () => {
      this.#timer = undefined;
      this.#schedule();
    };
    if (wait > 0) {
      this.#timer = setTimeout(resume, wait);
    } else {
      this.#busy = true;
      this.#readWhenIdle().finally(() => {
        this.#busy = false;
        resume();
      });
    }
  }

  async #readWhenIdle(): Promise<void> {
    const turn = ++this.#turn;
    const overtaken = () => turn !== this.#turn || !this.#reads;
    const began = performance.now();
    const route = Object.assign(this.#route, { lastReading: began });
    const steps = readLines(document);
    let step: IteratorResult<void, Reading> | undefined;
    while (!step?.done) {
      const deadline = await idle();
      if (overtaken()) return;
      do step = steps.next();
      while (!step.done && deadline.timeRemaining() > 10);
    }
    const lines = this.#news(step.value);
    if (lines && mayBeArticle(lines)) {
      if (!globalThis.waymarkFindArticle)
        await ask("loadReadability", { url: location.href }).catch(() => {});
      await idle();
      if (overtaken()) return;
    }
    route.readings++;
    this.#unreadSince = this.#lastStir >= began ? performance.now() : undefined;
    if (lines) this.#send(lines, chooseLines(lines, articleIn(lines)));
  }

  /** Reads without a pause, and without Readability: what it passed over before is passed over again. */
  #readAtOnce(): void {
    if (this.#observer.takeRecords().length > 0) this.#changed();
    const route = this.#route;
    if (this.#unreadSince === undefined || this.#lastStir < route.lastAtOnce) return;
    if (!this.#reads || this.#tooLargeAtOnce || document.readyState === "loading") return;
    route.lastAtOnce = performance.now();
    const reading = readSmallPage();
    this.#tooLargeAtOnce = !reading;
    if (!reading) return;
    this.#turn++;
    const lines = this.#news(reading);
    if (!lines) return;
    const chosen = lines.filter((line) => !route.passedOver.has(gist(line)));
    this.#send(lines, chosen);
    // If the page stays after all, Readability has its turn.
    if (route.readings === 0) route.offered.clear();
  }

  /** The route's own lines, if they make a new version. */
  #news({ lines: all, shadowRoots, refusal }: Reading): Line[] | undefined {
    const route = this.#route;
    for (const root of shadowRoots) this.#observer.observe(root, CHANGES);
    if (refusal) return void this.#offer({ withheld: refusal });
    const content = contentOf(all);
    route.seen = content.map(({ text }) => text);
    const lines = withoutLingering(content, route.before).filter(({ text }) => !route.barredLines.has(text));
    const news = lengthOf(lines.filter((line) => !route.offered.has(gist(line))));
    const short = route.length < SHORT_TEXT && lines.length === content.length;
    if (news >= (short ? 1 : MIN_NEWS)) return lines;
    if (route.versions === 0) this.#offer({ withheld: content.length > 0 ? "unchanged" : "empty" });
    return undefined;
  }

  #send(lines: Line[], chosen: Line[]): void {
    const route = this.#route;
    const kept = new Set(chosen.map(gist));
    route.offered = new Set(lines.map(gist));
    route.passedOver = new Set([...route.offered].filter((line) => !kept.has(line)));
    route.length = lengthOf(chosen);
    route.versions++;
    this.onContent();
    this.#offer({ text: chosen.map(({ text }) => text).join("\n"), rough: route.readings === 0 });
  }

  async #offer(offer: Offer): Promise<void> {
    const route = this.#route;
    const taken = await ask("text", { url: this.reporter.url, ...offer }).catch(() => false);
    if (taken || route !== this.#route || !("text" in offer)) return;
    // The background was restarting, or has not yet heard of this visit.
    route.offered.clear();
    this.#stirred();
  }
}

/** Reads without a pause, unless the page is too large for that. */
function readSmallPage(): Reading | undefined {
  const steps = readLines(document);
  let step = steps.next();
  for (let nodes = NODES_A_STEP; !step.done && nodes < MAX_NODES_AT_ONCE; nodes += NODES_A_STEP) {
    step = steps.next();
  }
  return step.done ? step.value : undefined;
}

/** The lines on screen, if they can be known at once. They are only compared with, and never sent. */
function snapshot(): Set<string> | undefined {
  const reading = readSmallPage();
  return reading && !reading.refusal ? new Set(reading.lines.map(({ text }) => text)) : undefined;
}

function articleIn(lines: Line[]): Line[] {
  try {
    return (mayBeArticle(lines) && globalThis.waymarkFindArticle?.(lines)) || [];
  } catch {
    return []; // The page is then kept whole.
  }
}
