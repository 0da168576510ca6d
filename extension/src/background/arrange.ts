import type { RankedResult } from "../shared/api";

const MAX_ADDED = 3;

/** One place on the page: the engine's result `index`, or an added page; and the agent's word on it. */
export type Placement =
  { index: number; ranked?: RankedResult } | { index?: undefined; ranked: RankedResult };

/**
 * Lays the agent's order over a page's URLs. Each index appears once. A result that the agent did not rank
 * (past the cap, repeated, or new since a reload) keeps its place among the engine's results.
 */
export function arrange(urls: string[], ranking: RankedResult[]): Placement[] {
  const movable = new Map<number, RankedResult>();
  for (const ranked of ranking) {
    const index = urls.indexOf(ranked.url);
    if (index >= 0 && !movable.has(index)) movable.set(index, ranked);
  }
  const queue = [...movable].map(([index, ranked]) => ({ index, ranked }));
  const placements: Placement[] = urls.map((_, index) => (movable.has(index) && queue.shift()) || { index });
  const added = ranking.filter(({ added, url }) => added && !urls.includes(url)).slice(0, MAX_ADDED);
  for (const ranked of added) placements.splice(ranking.indexOf(ranked), 0, { ranked });
  return placements;
}
