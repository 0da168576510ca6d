// Watches how the page is used. Of each event it keeps only that it happened.
import type { Observation } from "../shared/messages";
import { AttentionClock, IDLE_AFTER_MS } from "./attention";
import { listen } from "./listen";
import type { Reporter } from "./reporter";

/** The most attention that a crash can lose. */
const FLUSH_MS = 5000;
/** Some pages tick a clock or a counter in their title. */
const MAX_TITLES = 5;
/** Long enough for a page to set its title, and for a re-ranking to have had the background to itself. */
const SETTLE_MS = 600;
/** What a page does this soon after a click or a key is put down to the user. */
const RESPONSE_MS = 5000;
const INPUTS = ["pointerdown", "pointermove", "keydown", "wheel", "touchstart"];

/** Browsers have no event for finding or saving, so their shortcuts stand in. */
function shortcutOf({ key, ctrlKey, metaKey, altKey, shiftKey, repeat }: KeyboardEvent) {
  if (repeat || altKey || shiftKey) return undefined;
  const letter = ctrlKey || metaKey ? key.toLowerCase() : "";
  if (letter === "f" || key === "F3") return "find";
  return letter === "s" ? "save" : undefined;
}

export class Activity {
  #clock = new AttentionClock();
  #timer?: ReturnType<typeof setTimeout>;
  #lastInput = Number.NEGATIVE_INFINITY;
  #lastPress = Number.NEGATIVE_INFINITY;
  #depth = 0;
  #sentDepth = 0;
  #titles: string[] = [];
  #titleAtPress?: string;
  /** The title of the route before, which stays in place until the new one has loaded. */
  #staleTitle?: string;

  constructor(private readonly reporter: Reporter) {
    listen(window, INPUTS, () => {
      this.#lastInput = performance.now();
      this.#attend();
    });
    listen(window, ["pointerdown", "click", "keydown"], () => {
      this.#lastPress = performance.now();
      this.#titleAtPress = document.title;
    });
    listen(window, ["pageshow", "visibilitychange"], () => this.#attendIfInFront());
    // A script can move the focus within the page while nobody is there.
    listen(window, ["focus"], ({ target }) => target === window && this.#attendIfInFront());
    listen(window, ["visibilitychange"], () => document.hidden && this.#rest());
    listen(window, ["pagehide"], () => this.#rest());
    // On a busy machine Chromium may end a page's process without a `pagehide`. For this event it waits.
    listen(window, ["beforeunload"], () => this.flush());
    // The window also blurs when the focus moves into one of its frames.
    listen(window, ["blur"], ({ target }) => {
      if (target === window) setTimeout(() => document.hasFocus() || this.#rest());
    });
    listen(window, ["DOMContentLoaded"], () => this.flushSoon());
    listen(window, ["scroll"], ({ target }) => this.#scrolled(target));
    listen(window, ["copy", "cut"], () => this.flush({ type: "copy" }));
    listen(window, ["paste"], () => this.flush({ type: "paste" }));
    listen(window, ["beforeprint"], () => this.flush({ type: "print" }));
    // The event is trusted even when a script asked for the submission.
    listen(window, ["submit"], () => this.justPressed && this.flush({ type: "submit" }));
    listen<KeyboardEvent>(window, ["keydown"], (event) => {
      const type = shortcutOf(event);
      if (type) this.flush({ type });
    });
    reporter.onResume.push(() => {
      this.restart();
      this.flush();
    });
    this.#attendIfInFront();
  }

  get justPressed(): boolean {
    return performance.now() - this.#lastPress < RESPONSE_MS;
  }

  /** Reports what has gathered, followed by `also`. */
  flush(...also: Observation[]): void {
    const gathered = this.#clock.take(performance.now());
    if (this.#depth > this.#sentDepth) gathered.push({ type: "scroll", depth: this.#depth });
    this.#sentDepth = this.#depth;
    this.reporter.send(...this.#newTitle(), ...gathered, ...also);
  }

  flushSoon(): void {
    setTimeout(() => this.flush(), SETTLE_MS);
  }

  /** The document has gone on to another page of its own. `renamed`: only its address is new. */
  moved(renamed: boolean): void {
    const before = (this.justPressed ? this.#titleAtPress : undefined) ?? this.#titles.at(-1);
    if (!renamed) this.#staleTitle = before ?? this.#staleTitle;
    this.#titleAtPress = undefined;
    this.restart();
    this.flushSoon();
  }

  /** The page shows its own content, so the title that it has now is its own too. */
  contentShown(): void {
    this.#staleTitle = undefined;
    this.reporter.send(...this.#newTitle());
  }

  /** Drops what has gathered, and begins as on a new page. */
  restart(): void {
    this.#clock = new AttentionClock();
    this.#depth = 0;
    this.#sentDepth = 0;
    this.#titles = [];
    this.#attendIfInFront();
  }

  #newTitle(): Observation[] {
    const { title } = document;
    // Once the address has changed, the title may belong to either page.
    const settled = this.reporter.url === location.href && title !== this.#staleTitle;
    if (!settled || !title || title === this.#titles.at(-1) || this.#titles.length >= MAX_TITLES) return [];
    this.#titles.push(title);
    return [{ type: "title", title }];
  }

  #attendIfInFront(): void {
    if (document.hasFocus()) this.#attend();
  }

  #attend(): void {
    if (document.hidden || !this.reporter.recording) return;
    this.#clock.input(performance.now());
    this.#timer ??= setTimeout(() => this.#tick(), FLUSH_MS);
  }

  /** Runs only while attention accrues, so an idle page costs nothing. */
  #tick(): void {
    const attentive = this.#clock.attentive(performance.now());
    this.#timer = attentive ? setTimeout(() => this.#tick(), FLUSH_MS) : undefined;
    // The pointer can pass over a window that is not in front.
    if (attentive || document.hasFocus()) this.flush();
    else this.#rest();
  }

  #rest(): void {
    this.#clock.stop(performance.now());
    this.flush();
  }

  #scrolled(target: EventTarget | null): void {
    // Scripts, and the browser restoring a position, also scroll.
    if (performance.now() - this.#lastInput > IDLE_AFTER_MS) return;
    const box = target instanceof Element ? target : document.scrollingElement;
    // Many pages scroll one large element instead of the document; a small one is a menu or a listing.
    if (!box || box.clientHeight < innerHeight / 2 || box.scrollHeight <= box.clientHeight) return;
    this.#depth = Math.max(this.#depth, (box.scrollTop + box.clientHeight) / box.scrollHeight);
  }
}
