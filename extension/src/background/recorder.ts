// Keeps a trail for each tab, and queues the events that the trails give.
import { pageKey } from "../engines/rules";
import type { ActivityEvent } from "../shared/api";
import type { Courier } from "./courier";
import type { Policy } from "./policy";
import type { Rankings } from "./rankings";
import type { SessionMap } from "./session-map";
import { currentStop, emptyTrail, type Stop, stopAt, Trail, type TrailState } from "./trail";

/** A page's last report can arrive after its tab has closed. */
const LAST_REPORT_MS = 5000;

async function whereabouts(tab: number) {
  const tabs = await chrome.tabs.query({});
  const windows = new Set(tabs.map(({ windowId }) => windowId)).size;
  return { tab, window: tabs.find(({ id }) => id === tab)?.windowId, tabs: tabs.length, windows };
}

export class Recorder {
  #writes: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly trails: SessionMap<TrailState>,
    private readonly policy: Policy,
    private readonly rankings: Rankings,
    private readonly courier: Courier,
  ) {}

  /** Changes a tab's trail at once. Resolves when its events are queued, after all earlier ones. */
  update(tab: number, change: (trail: Trail) => void): Promise<void> {
    if (!this.policy.consented) return Promise.resolve();
    const key = String(tab);
    const state = this.trails.entries.get(key) ?? emptyTrail();
    this.trails.entries.set(key, state);
    const before = JSON.stringify(state);
    const events: ActivityEvent[] = [];
    change(
      new Trail(state, {
        records: (url) => this.policy.records(url),
        emit: (event) => events.push(event),
        shown: (search, ranked) => this.rankings.settle(tab, search, ranked),
      }),
    );
    const changed = JSON.stringify(state) !== before;
    return this.inTurn(async () => {
      for (const event of events) if (event.type === "visit") Object.assign(event, await whereabouts(tab));
      await Promise.all([this.courier.send(events), changed && this.trails.save(key)]);
    });
  }

  /** Runs `write` after all earlier writes to the queue, and before all later ones. */
  inTurn<T>(write: () => Promise<T>): Promise<T> {
    const written = this.#writes.then(write);
    this.#writes = written.catch(() => {}); // The caller hears of a failure; later writes go on.
    return written;
  }

  stopAt(tab: number, url: string): Stop | undefined {
    return stopAt(this.#trailOf(tab), url);
  }

  shows(tab: number, url: string): boolean {
    return currentStop(this.#trailOf(tab))?.key === pageKey(url);
  }

  opened(tab: number, opener: number, url: string, time: number): Promise<void> {
    const source = this.#trailOf(opener);
    return this.update(tab, (trail) => trail.opened(source, url, time));
  }

  async updateAll(change: (trail: Trail) => void): Promise<void> {
    await Promise.all([...this.trails.entries.keys()].map((tab) => this.update(Number(tab), change)));
  }

  closed(tab: number, time: number): Promise<void> {
    setTimeout(() => {
      this.trails.entries.delete(String(tab));
      this.trails.save(String(tab));
    }, LAST_REPORT_MS);
    return this.update(tab, (trail) => trail.closed(time));
  }

  #trailOf(tab: number): TrailState {
    return this.trails.entries.get(String(tab)) ?? emptyTrail();
  }
}
