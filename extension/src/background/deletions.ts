// Follows deletions from the browser's history.
//
// A browser names an address only when its last visit is gone. To see single visits go, as when the last
// hour is cleared, this notes the visits that the history gains, and looks which of them are still there.
import type { Params } from "../shared/api";
import { storableUrl } from "../shared/urls";
import type { Courier } from "./courier";
import { expiryHorizon, looseKey, type Remaining, whollyGone, withoutQuery } from "./expiry";
import type { Policy } from "./policy";
import type { Recorder } from "./recorder";
import type { SessionMap } from "./session-map";
import type { Store } from "./store";
import { isFirefox } from "./tabs";

/** Together they keep the notes well within the 10 MB of the session's storage. */
const MAX_ENTRIES = 2000;
const MAX_NOTED_URL = 2000;
const MAX_TIMES = 50;
const MAX_LISTED = 50_000;
const URLS_A_CALL = 1000;
/** The browser's history and the trail note one visit at most this far apart. */
const SKEW_MS = 10_000;

/** What the history has gained for one address since the browser started. */
export interface Entry {
  times: number[];
  /** The browser's count of all its visits, as last seen. */
  count: number;
}

type Deletion = Omit<Params<"history.deleted">, "browser">;
type Removal = { urls: string[]; time: number };
type Stretch = Required<Pick<Deletion, "urls" | "since" | "until">>;

/** The stretch around a visit's time that holds none of the visits that are left. */
function spanAround(time: number, left: number[]) {
  const halfway = left.map((other) => (other + time) / 2);
  return {
    since: Math.floor(Math.max(time - SKEW_MS, ...halfway.filter((bound) => bound < time))),
    until: Math.ceil(Math.min(time + SKEW_MS, ...halfway.filter((bound) => bound > time))),
  };
}

/** Joins the stretches that no visit in `kept` lies between, so that a cleared hour is one deletion. */
function merged(stretches: Stretch[], kept: number[]): Stretch[] {
  const joined: Stretch[] = [];
  for (const next of [...stretches].sort((a, b) => a.since - b.since)) {
    const last = joined.at(-1);
    const until = Math.max(last?.until ?? 0, next.until);
    if (last && !kept.some((time) => time >= last.since && time < until)) {
      Object.assign(last, { until, urls: [...new Set([...last.urls, ...next.urls])] });
    } else {
      joined.push({ ...next });
    }
  }
  return joined;
}

export class Deletions {
  /** Removals that wait for the one before. Firefox reports a large one in many parts. */
  #waiting?: Removal & { files: Promise<string>[] };
  #work: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly gained: SessionMap<Entry>,
    private readonly policy: Policy,
    private readonly store: Store,
    private readonly recorder: Recorder,
    private readonly courier: Courier,
  ) {}

  async visited({ url = "", lastVisitTime, visitCount = 1 }: Remaining["entries"][number]): Promise<void> {
    if (!lastVisitTime || url.length > MAX_NOTED_URL || !this.policy.records(url)) return;
    const { entries } = this.gained;
    const times = [...(entries.get(url)?.times ?? []), lastVisitTime].slice(-MAX_TIMES);
    entries.delete(url);
    entries.set(url, { times, count: visitCount });
    const [oldest = ""] = entries.keys();
    await Promise.all([this.gained.save(url), entries.size > MAX_ENTRIES && this.#drop(oldest)]);
  }

  async cleared(time: number): Promise<void> {
    if (!this.store.facts.browser) return;
    await Promise.all([
      this.#send("history.cleared", { time }, (_, visited) => visited <= time),
      ...[...this.gained.entries.keys()].map((url) => this.#drop(url)),
    ]);
  }

  async removed(urls: string[], time: number): Promise<void> {
    if (!this.store.facts.browser) return;
    const files = [...(this.#waiting?.files ?? []), this.#hold({ urls, time })];
    this.#waiting = { urls: [...(this.#waiting?.urls ?? []), ...urls], time, files };
    await this.#inTurn(async () => {
      const removal = this.#waiting;
      this.#waiting = undefined;
      if (!removal) return;
      const held = await Promise.all(removal.files);
      await this.#follow(removal.urls, removal.time);
      await this.#release(held);
    });
  }

  /** Follows the removals that the last run did not finish. */
  resume(): void {
    for (const file of this.store.facts.removals ?? []) {
      this.#inTurn(async () => {
        const removal: Removal | undefined = await this.store.bodies
          .read(file)
          .then(async (body) => JSON.parse(await body.text()))
          .catch(() => undefined);
        if (removal) await this.#follow(removal.urls, removal.time);
        await this.#release([file]);
      });
    }
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    const work = this.#work.then(step);
    this.#work = work.catch(() => {});
    return work;
  }

  /** Searching the history takes a while, and the browser may be quit meanwhile. Gives the file's name. */
  async #hold(removal: Removal): Promise<string> {
    const file = crypto.randomUUID();
    try {
      await this.store.bodies.write(file, new Blob([JSON.stringify(removal)]));
      await this.store.remember({ removals: [...(this.store.facts.removals ?? []), file] });
    } catch {
      // The removal is followed all the same.
    }
    return file;
  }

  async #release(files: string[]): Promise<void> {
    await Promise.all(files.map((file) => this.store.bodies.remove(file)));
    await this.store.remember({
      removals: this.store.facts.removals?.filter((file) => !files.includes(file)),
    });
  }

  async #follow(removed: string[], time: number): Promise<void> {
    const entries = await chrome.history.search({ text: "", startTime: 0, maxResults: MAX_LISTED });
    // A page that has been visited again since does not undo its deletion.
    const named = new Set(removed);
    const others = entries.filter(({ url = "" }) => !named.has(url));
    const remaining = { entries: others, cut: entries.length >= MAX_LISTED };
    const gone = whollyGone(removed, remaining);
    const horizon = expiryHorizon(remaining, isFirefox(), time);

    const deletions = await this.#singleVisits(entries, new Set(gone), time);
    for (const expired_before of new Set(gone.map(horizon))) {
      const urls = gone.flatMap((url) => (horizon(url) === expired_before && storableUrl(url)) || []);
      deletions.push({ time, urls, expired_before });
    }
    for (const { urls, ...when } of deletions) {
      const { since = 0, until = time + 1 } = when;
      for (let at = 0; at < urls.length; at += URLS_A_CALL) {
        const part = urls.slice(at, at + URLS_A_CALL);
        const pages = new Set(part.map(looseKey));
        const covers = (url: string, visited: number) =>
          visited >= since && visited < until && pages.has(looseKey(url));
        await this.#send("history.deleted", { ...when, urls: part }, covers);
      }
    }
  }

  /** The deletions for the noted visits that have gone, beyond what forgetting the pages `gone` covers. */
  async #singleVisits(entries: Remaining["entries"], gone: Set<string>, time: number): Promise<Deletion[]> {
    const listed = new Map(entries.map((entry) => [entry.url, entry]));
    // A month-old browser session may see its first visits expire.
    const spared = expiryHorizon({ entries, cut: false }, isFirefox(), time);
    const singles: Stretch[] = [];
    const watched = [...this.gained.entries].map(([url, entry]) => ({ url, entry, page: looseKey(url) }));
    for (const { url, entry, page } of watched) {
      const { visitCount = 0, lastVisitTime = 0 } = listed.get(url) ?? {};
      if (visitCount >= entry.count && lastVisitTime >= (entry.times.at(-1) ?? 0) - 1) continue;
      const left = (await chrome.history.getVisits({ url })).map(({ visitTime = 0 }) => visitTime);
      const lost = entry.times.filter(
        (noted) => noted <= time && !left.some((at) => Math.abs(at - noted) <= 1),
      );
      const address = storableUrl(url) ?? "";
      // If a form led there, the visit was recorded without the query.
      const bare = withoutQuery(address);
      const urls = [...(gone.has(url) ? [] : [address]), ...(bare === address ? [] : [bare])].filter(Boolean);
      const bareLeft =
        bare === address || lost.length === 0 ? [] : await chrome.history.getVisits({ url: bare });
      // The agent takes `page#section` for `page`.
      const aliases = watched.filter((other) => other.page === page && other.url !== url);
      const near = [
        ...left,
        ...bareLeft.map(({ visitTime = 0 }) => visitTime),
        ...aliases.flatMap((other) => other.entry.times),
      ];
      for (const noted of lost) {
        if (urls.length > 0 && noted >= spared(url)) singles.push({ urls, ...spanAround(noted, near) });
      }
      const now = this.gained.entries.get(url) ?? entry;
      Object.assign(now, { times: now.times.filter((noted) => !lost.includes(noted)), count: visitCount });
      await (now.times.length > 0 ? this.gained.save(url) : this.#drop(url));
    }
    const kept = [...this.gained.entries.values()].flatMap(({ times }) => times);
    return merged(singles, kept).map((stretch) => ({ ...stretch, time }));
  }

  /**
   * Queues a change of history behind the events that it covers. Text that it covers goes from the queue
   * at once, and open tabs tell no more of those visits.
   */
  async #send(
    parcel: "history.deleted" | "history.cleared",
    params: object,
    covers: (url: string, visited: number) => boolean,
  ): Promise<void> {
    await Promise.all([
      this.recorder.updateAll((trail) => trail.deleted((stop) => covers(stop.url, stop.time))),
      this.recorder.inTurn(async () => {
        await this.store.dropTexts(({ url, visited }) => covers(url, visited));
        const id = crypto.randomUUID();
        await this.store.bodies.write(id, new Blob([JSON.stringify(params)]));
        await this.courier.send([{ parcel, id }]);
      }),
    ]);
    this.courier.hurry();
  }

  #drop(url: string): Promise<void> {
    this.gained.entries.delete(url);
    return this.gained.save(url);
  }
}
