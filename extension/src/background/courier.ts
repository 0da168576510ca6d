// Carries the queue to the agent, in order. An item leaves the queue only once it is acknowledged; if the
// acknowledgement is lost the item is sent again, and the agent knows an event by its id.
import type { ActivityEvent } from "../shared/api";
import { messageOf } from "../shared/text";
import { type Agent, backoff, Refusal } from "./agent";
import { type Command, type Item, isCommand, type Store } from "./store";

/** Gathers a page's first events into one write, and keeps that write out of a re-ranking's way. */
const GATHER_MS = 750;
const BATCH_EVENTS = 200;
/** Even at three bytes a character, far below the 16 MiB that the host accepts. */
const BATCH_CHARACTERS = 1_000_000;
const INVALID_PARAMS = -32602;

/** How many of the leading items go in one call: a command alone, or the events before the next one. */
function batchLength(items: Item[]): number {
  let characters = 0;
  const end = items.findIndex((item) => {
    characters += JSON.stringify(item).length;
    return isCommand(item) || characters > BATCH_CHARACTERS;
  });
  return end < 0 ? items.length : Math.max(end, 1);
}

export class Courier {
  /** Why the last delivery failed. */
  problem?: string;
  /** Called after each attempt to empty the queue. */
  onAttempt: () => void = () => {};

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
      await this.#deliverCommand(first);
    } else {
      const events = batch.map(({ item }) => item as ActivityEvent);
      await this.agent.call("events.record", { browser: this.store.facts.browser ?? "", events });
    }
    await this.store.remove(batch);
    return true;
  }

  async #deliverCommand({ method, params }: Command): Promise<void> {
    try {
      await this.store.remember({ settings: await this.agent.call(method, params) });
    } catch (error) {
      // A command that can never succeed must not hold up everything behind it.
      if (!(error instanceof Refusal && error.code === INVALID_PARAMS)) throw error;
    }
  }
}
