// One search on a result page: waits for the results, re-ranks them at most once, and reports them.
import { type ReadResult, readQuery, readResults } from "../engines/read";
import type { Engine } from "../engines/rules";
import { type PageRequests, readyClient } from "../shared/messages";
import { makeFrame } from "./frames";
import { listen } from "./listen";
import { reorder } from "./reorder";
import type { Reporter } from "./reporter";

/** By then the user has begun to read, so a later answer is not shown. */
const DEADLINE_MS = 500;
/** The longest that results are kept off the screen while they are parsed and ranked. */
const HOLD_MS = 100;

/**
 * Keeps an element from being drawn, so that the user does not see one order jump to another, and the
 * answer does not wait behind a layout that it would undo. An animation leaves the DOM alone.
 */
function hold(root: Element): Animation {
  const hidden = { contentVisibility: "hidden", containIntrinsicBlockSize: "100vh" };
  const animation = root.animate([hidden, hidden], HOLD_MS);
  animation.pause(); // While it runs, the browser draws a frame for each refresh of the screen.
  setTimeout(() => animation.cancel(), HOLD_MS);
  return animation;
}

export type Arrival = "fresh" | "revisit" | "already open";

export class ResultPage {
  /** In the engine's order. Empty until they appear. */
  results: ReadResult[] = [];
  query = "";

  #observer = new MutationObserver(() => this.#look());
  /** Aborted once nothing may move any more. */
  #movable = new AbortController();
  #ask = readyClient<PageRequests>(this.#movable.signal);
  #held?: Animation;
  #stopped = false;
  #undo?: () => void;

  /**
   * `inDocument`: the page came to this search without loading a new document. `stale` are then the results
   * of the search before, which stay on screen while the next ones load.
   */
  constructor(
    private readonly engine: Engine,
    private readonly reporter: Reporter,
    private readonly arrival: Arrival,
    private readonly inDocument: boolean,
    private readonly stale: ReadResult[] = [],
  ) {
    const { signal } = this.#movable;
    const freeze = () => this.#movable.abort();
    signal.addEventListener("abort", () => this.#held?.cancel());
    if (arrival === "already open") freeze();
    listen(window, ["pointerdown", "keydown", "wheel", "touchstart"], freeze, signal);
    // On a revisit, and between two searches in one document, it is not the user who scrolls.
    if (arrival === "fresh" && !inDocument) {
      listen(window, ["scroll"], ({ target }) => target === document && scrollY > 0 && freeze(), signal);
    }
    const onResults = ({ target }: Event) => target instanceof Element && target.closest(engine.item);
    listen(window, ["pointermove"], (event) => onResults(event) && freeze(), signal);
    listen(document, ["readystatechange"], () => this.#look());
    this.#observer.observe(document, { childList: true, subtree: true });
    this.#look();
  }

  report(): void {
    if (this.results.length === 0 || this.#stopped) return;
    this.reporter.send({ type: "search", ...this.#search(), ranked: this.#undo !== undefined });
  }

  /** Puts the engine's order back, at the user's wish. */
  restore(): void {
    this.#unrank();
    this.report();
  }

  /** The document has gone on to something else. */
  stop(): void {
    this.#stopped = true;
    this.#observer.disconnect();
    this.#movable.abort();
    this.#unrank();
  }

  get #mayRank(): boolean {
    return this.reporter.recording && !this.#movable.signal.aborted;
  }

  #unrank(): void {
    this.#undo?.();
    this.#undo = undefined;
  }

  #search() {
    return { query: this.query, results: this.results.map(({ block: _, ...result }) => result) };
  }

  #look(): void {
    if (this.#stopped || this.results.length > 0) return;
    const root = document.querySelector(this.engine.root);
    if (!root) return;
    // Results that are on screen already would blink.
    if (this.#mayRank && !this.inDocument) this.#held ??= hold(root);
    // While the page is being parsed, the list is whole only once what follows it is there.
    if (document.readyState === "loading" && !document.querySelector(this.engine.end)) return;
    const results = readResults(document, this.engine);
    if (results.length === 0) this.#held?.cancel();
    const { stale } = this;
    if (results.every(({ block, url }, at) => block === stale[at]?.block && url === stale[at].url)) return;
    this.query = readQuery(document, this.engine);
    if (!this.query) return;
    this.#observer.disconnect();
    this.results = results;
    this.#rank().then(() => {
      this.#movable.abort();
      this.report();
    });
  }

  async #rank(): Promise<void> {
    const { signal } = this.#movable;
    if (!this.#mayRank) return;
    const deadline = performance.now() + DEADLINE_MS;
    const request = { url: this.reporter.url, ...this.#search(), revisit: this.arrival === "revisit" };
    const plan = await Promise.race([
      this.#ask("rank", request).catch(() => undefined),
      new Promise<undefined>((resolve) => {
        setTimeout(resolve, DEADLINE_MS);
        signal.addEventListener("abort", () => resolve(undefined));
      }),
    ]);
    const blocks = this.results.map(({ block }) => block);
    const inTime = !signal.aborted && performance.now() <= deadline;
    if (plan && inTime && blocks.every((block) => block.isConnected)) {
      this.#undo = reorder(blocks, plan, makeFrame);
    }
  }
}
