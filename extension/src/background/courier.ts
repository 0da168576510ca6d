// Carries the queue to the agent, in order. An item leaves the queue only once it is acknowledged; if the
// acknowledgement is lost the item is sent again, and the agent knows an event by its id.
import type { ActivityEvent, Result } from "../shared/api";
import { messageOf } from "../shared/text";
import { type Agent, backoff, Refusal } from "./agent";
import {
  type Command,
  type Item,
  isCommand,
  isParcel,
  type Parcel,
  type Store,
  type TextParcel,
} from "./store";

/** Gathers a page's first events into one write, and keeps that write out of a re-ranking's way. */
const GATHER_MS = 750;
const BATCH_EVENTS = 200;
/** Even at three bytes a character, far below the 16 MiB that the host accepts. */
const BATCH_CHARACTERS = 1_000_000;
/** A multiple of four, so that each part is base64 by itself. A re-ranking waits for one part at most. */
const PDF_PART_CHARACTERS = 512 << 10;
/** A file that keeps ending the connection must not hold up everything behind it. */
const MAX_PDF_ATTEMPTS = 3;
const INVALID_PARAMS = -32602;

/** Nor must anything else that can never succeed. */
function unlessHopeless(error: unknown): undefined {
  const refused = error instanceof Refusal && error.code === INVALID_PARAMS;
  // A body was dropped on its way, or a crash cut it short.
  const lost = /^(NotFound|NotReadable|Syntax)Error$/.test((error as Error).name);
  if (!refused && !lost) throw error;
}

/** How many of the leading items go in one call: a command or a parcel alone, or the events before the next one. */
function batchLength(items: Item[]): number {
  let characters = 0;
  const end = items.findIndex((item) => {
    characters += JSON.stringify(item).length;
    return isCommand(item) || isParcel(item) || characters > BATCH_CHARACTERS;
  });
  return end < 0 ? items.length : Math.max(end, 1);
}

export class Courier {
  /** Why the last delivery failed. */
  problem?: string;
  /** Called after each attempt to empty the queue. */
  onAttempt: () => void = () => {};
  onPdf: (pdf: TextParcel, outcome: Result<"pages.pdf">) => void = () => {};
  /** Called when the agent has hidden this browser's visits, and waits for the user to decide. */
  onHidden: () => void = () => {};

  #pdf = { id: "", attempts: 0 };
  #timer?: ReturnType<typeof setTimeout>;
  #busy = false;
  #failures = 0;

  constructor(
    private readonly store: Store,
    private readonly agent: Agent,
  ) {}

  /** Resolves once the items are stored, not once they are delivered. */
  async send(items: Item[]): Promise<void> {
    if (items.length === 0) return;
    await this.store.append(items);
    this.#schedule(GATHER_MS);
  }

  /** False if there is no room for it. */
  async sendText(text: TextParcel, body: Blob): Promise<boolean> {
    const stored = await this.store.appendText(text, body);
    this.#schedule(GATHER_MS);
    return stored;
  }

  /** Delivers now, cutting short any wait. */
  hurry(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#schedule(0);
  }

  #schedule(delay: number): void {
    if (this.#busy || this.#timer !== undefined || this.store.length === 0) return;
    this.#timer = setTimeout(() => this.#attempt(), delay);
  }

  async #attempt(): Promise<void> {
    this.#timer = undefined;
    this.#busy = true;
    try {
      while (await this.#deliverBatch()) this.#failures = 0;
      this.problem = undefined;
    } catch (error) {
      this.#failures++;
      this.problem = messageOf(error);
    }
    this.#busy = false;
    this.#schedule(this.problem === undefined ? GATHER_MS : backoff(this.#failures));
    this.onAttempt();
  }

  async #deliverBatch(): Promise<boolean> {
    const head = await this.store.head(BATCH_EVENTS);
    const batch = head.slice(0, batchLength(head.map(({ item }) => item)));
    const first = batch[0]?.item;
    if (!first) return false;
    if (isCommand(first)) {
      await this.#deliverCommand(first).catch(unlessHopeless);
    } else if (isParcel(first)) {
      await this.#deliverParcel(first).catch(unlessHopeless);
    } else {
      const events = batch.map(({ item }) => item as ActivityEvent);
      await this.agent.call("events.record", { browser: this.#browser, events });
    }
    await this.store.remove(batch);
    return true;
  }

  get #browser(): string {
    return this.store.facts.browser ?? "";
  }

  async #deliverCommand({ method, params }: Command): Promise<void> {
    await this.store.remember({ settings: await this.agent.call(method, params) });
  }

  async #deliverParcel(item: Parcel): Promise<void> {
    const browser = this.#browser;
    const body = await this.store.bodies.read(item.id);
    if (item.parcel === "pdf") {
      this.onPdf(item, await this.#deliverPdf(item, body));
    } else if (item.parcel === "text") {
      const { id, visit, time } = item;
      const event = { id, visit, time, type: "text" as const, text: await body.text() };
      await this.agent.call("events.record", { browser, events: [event] });
    } else {
      const answer = await this.agent.call(item.parcel, { ...JSON.parse(await body.text()), browser });
      if ("hidden" in answer && answer.hidden.some((hidden) => hidden.browser === browser)) this.onHidden();
    }
  }

  async #deliverPdf({ id, visit, time }: TextParcel, body: Blob): Promise<Result<"pages.pdf">> {
    // Only an attempt that finds the agent there counts.
    await this.agent.call("settings", {});
    this.#pdf = { id, attempts: this.#pdf.id === id ? this.#pdf.attempts + 1 : 1 };
    if (this.#pdf.attempts > MAX_PDF_ATTEMPTS) return { kept: false };
    try {
      for (let at = 0; ; at += PDF_PART_CHARACTERS) {
        const data = await body.slice(at, at + PDF_PART_CHARACTERS).text();
        const last = at + PDF_PART_CHARACTERS >= body.size;
        const outcome = await this.agent.call("pages.pdf", { visit, time, offset: (at / 4) * 3, data, last });
        if (last || outcome.reason) return outcome;
      }
    } catch (error) {
      if (error instanceof Refusal) return { kept: false, reason: error.message };
      throw error;
    }
  }
}
