// One search on a result page: waits for the results, re-ranks them at most once, and reports them.
import { type ReadResult, readQuery, readResults } from "../engines/read";
import type { Engine } from "../engines/rules";
import { makeFrame } from "./frames";
import { listen } from "./listen";
import { reorder } from "./reorder";
import { ask, type Reporter } from "./reporter";

/** By then the user has begun to read, so a later answer is not shown. */
const DEADLINE_MS = 500;

export type Arrival = "fresh" | "revisit" | "already open";

export class ResultPage {
  /** In the engine's order. Empty until they appear. */
  results: ReadResult[] = [];

  #observer = new MutationObserver(() => this.#look());
  /** Aborted once nothing may move any more. */
  #movable = new AbortController();
  #stopped = false;
  #query = "";
  #undo?: () => void;

  /** `stale` are the results of the search before, which stay on screen while the next ones load. */
  constructor(
    private readonly engine: Engine,
    private readonly reporter: Reporter,
    private readonly arrival: Arrival,
    private readonly stale: ReadResult[] = [],
  ) {
    const { signal } = this.#movable;
    const freeze = () => this.#movable.abort();
    if (arrival === "already open") freeze();
    listen(window, ["pointerdown", "keydown", "wheel", "touchstart"], freeze, signal);
    // On a revisit, and between two searches in one document, it is not the user who scrolls.
    if (arrival === "fresh" && stale.length === 0) {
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

  #unrank(): void {
    this.#undo?.();
    this.#undo = undefined;
  }

  #search() {
    return { query: this.#query, results: this.results.map(({ block: _, ...result }) => result) };
  }

  #look(): void {
    if (this.#stopped || this.results.length > 0) return;
    // While the page is being parsed, the list is whole only once what follows it is there.
    if (document.readyState === "loading" && !document.querySelector(this.engine.end)) return;
    const results = readResults(document, this.engine);
    const { stale } = this;
    if (results.every(({ block, url }, at) => block === stale[at]?.block && url === stale[at].url)) return;
    this.#query = readQuery(document, this.engine);
    if (!this.#query) return;
    this.#observer.disconnect();
    this.results = results;
    this.#rank().then(() => this.report());
  }

  async #rank(): Promise<void> {
    const { signal } = this.#movable;
    if (signal.aborted || !this.reporter.recording) return;
    const deadline = performance.now() + DEADLINE_MS;
    const request = { url: this.reporter.url, ...this.#search(), revisit: this.arrival === "revisit" };
    const plan = await Promise.race([
      ask("rank", request).catch(() => undefined),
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
    this.#movable.abort();
  }
}
