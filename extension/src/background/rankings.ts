// Asks the agent for each search's order, and remembers the answer so that going back shows the same.
//
// Reasons and added pages stay here. A content script gets the order and opaque handles; an extension
// frame in the same tab trades a handle for its card.
import { MAX_RESULTS } from "../engines/read";
import { engineAt, pageKey } from "../engines/rules";
import type { RankedResult, ShownResult } from "../shared/api";
import type { Card, Place, Plan, Search } from "../shared/messages";
import { webUrl } from "../shared/urls";
import type { Agent } from "./agent";
import { arrange, type Placement } from "./arrange";
import type { Policy } from "./policy";
import type { SessionMap } from "./session-map";

/** Also bounds how many URLs a result page can test against the pool in one search. */
const MAX_RERANKED = 20;
const MAX_REMEMBERED = 200;
/** More than anybody searches: a page that reloads itself cannot probe the pool faster. */
const MAX_A_MINUTE = 60;

export interface Ranking {
  tab: number;
  time: number;
  results: RankedResult[];
  /** Whether the user last saw this order, rather than the engine's. */
  shown: boolean;
  cards: Record<string, Card>;
}

const keyOf = (tab: number, { url, query }: Search) => JSON.stringify([tab, pageKey(url), query]);
const urlsOf = ({ results }: Search) => results.map(({ url }) => url);

function cardAt(place: number, { index, ranked }: Placement): Card | undefined {
  if (!ranked) return undefined;
  const { url, title, reasons } = ranked;
  if (index === undefined) return { kind: "added", url, title, reasons };
  return index !== place && reasons.length > 0
    ? { kind: "reasons", raised: place < index, reasons }
    : undefined;
}

const unranked = (tab: number): Ranking => ({ tab, time: Date.now(), results: [], shown: false, cards: {} });

export class Rankings {
  #asked: number[] = [];

  constructor(
    private readonly memory: SessionMap<Ranking>,
    private readonly policy: Policy,
    private readonly agent: Agent,
  ) {}

  /** How to change the page; none if it is to stay as it is. Waits for nothing but the agent. */
  async plan(tab: number, search: Search, revisit: boolean): Promise<Plan | undefined> {
    const engine = engineAt(search.url);
    if (!engine || !this.policy.records(search.url)) return undefined;
    const key = keyOf(tab, search);
    const earlier = revisit ? this.memory.entries.get(key) : undefined;
    if (earlier && !earlier.shown) return undefined;
    const ranking = earlier ?? unranked(tab);
    this.memory.entries.set(key, ranking);
    if (!earlier) ranking.results = await this.#ask(search);

    const placements = arrange(urlsOf(search), ranking.results);
    if (placements.every(({ index }, place) => index === place)) return undefined;
    ranking.cards = {};
    const deal = (card: Card) => {
      const handle = crypto.randomUUID();
      ranking.cards[handle] = card;
      return handle;
    };
    const places = placements.map((placement, place) => {
      const card = cardAt(place, placement);
      return { index: placement.index, card: card && deal(card) } as Place;
    });
    return { places, summary: deal({ kind: "summary", engine: engine.name }) };
  }

  /** Notes which order the page ended up showing, and lists it less the blocked sites. */
  settle(tab: number, search: Search, ranked: boolean): ShownResult[] {
    const key = keyOf(tab, search);
    const ranking = this.memory.entries.get(key) ?? unranked(tab);
    ranking.shown = ranked;
    this.memory.entries.set(key, ranking);
    this.memory.save(key);
    this.#forgetOldest();
    return arrange(urlsOf(search), ranked ? ranking.results : [])
      .map(({ index, ranked }) => {
        const { url = "", title } = (index === undefined ? ranked : search.results[index]) ?? {};
        return { url, title, rank: index === undefined ? 0 : index + 1 };
      })
      .filter(({ url }) => this.policy.records(url))
      .slice(0, MAX_RESULTS);
  }

  card(tab: number, handle: string): Card | undefined {
    const rankings = [...this.memory.entries.values()];
    return rankings.find((ranking) => ranking.tab === tab && Object.hasOwn(ranking.cards, handle))?.cards[
      handle
    ];
  }

  async #ask({ query, results }: Search): Promise<RankedResult[]> {
    const now = performance.now();
    this.#asked = this.#asked.filter((time) => now - time < 60_000);
    if (this.#asked.length >= MAX_A_MINUTE) return [];
    this.#asked.push(now);
    const asked = results
      .slice(0, MAX_RERANKED)
      .filter(({ url }, at) => url && results.findIndex((other) => other.url === url) === at);
    const answer = await this.agent.call("rerank", { query, results: asked });
    return answer.results.filter(({ url }) => webUrl(url));
  }

  #forgetOldest(): void {
    const newestFirst = [...this.memory.entries].sort(([, a], [, b]) => b.time - a.time);
    for (const [key] of newestFirst.slice(MAX_REMEMBERED)) {
      this.memory.entries.delete(key);
      this.memory.save(key);
    }
  }
}
