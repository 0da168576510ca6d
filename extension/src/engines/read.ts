// Reads a result page. Nothing here needs layout, so reading never forces the browser to compute one.
import type { PageResult } from "../shared/messages";
import { tidy } from "../shared/text";
import { webUrl } from "../shared/urls";
import { type Engine, isInternal, redirectTarget } from "./rules";

/** The most that a `search` event holds. */
export const MAX_RESULTS = 100;

export interface ReadResult extends PageResult {
  /** The element that moves when the result does. */
  block: Element;
}

export function readQuery(document: Document, engine: Engine): string {
  // The attribute is what the engine sent; the `value` property would be what the user has typed since.
  const sent = engine.queryField && document.querySelector(engine.queryField)?.getAttribute("value");
  return tidy(new URL(document.URL).searchParams.get(engine.query) || sent || "");
}

function targetOf(heading: Element): string | undefined {
  const link = heading.closest("a[href]") ?? heading.querySelector("a[href]");
  const direct = link && webUrl(link.getAttribute("href") ?? "", heading.baseURI);
  const target = direct && webUrl(redirectTarget(direct.href) ?? direct.href);
  return target && !isInternal(target) ? target.href : undefined;
}

/** For each element under `root`, how many of `parts` it is or holds. */
function countParts(parts: Element[], root: Element): Map<Element, number> {
  const counts = new Map<Element, number>();
  for (const part of parts) {
    for (let node: Element | null = part; node && node !== root; node = node.parentElement) {
      counts.set(node, (counts.get(node) ?? 0) + 1);
    }
  }
  return counts;
}

/** Of the ancestors that hold this result alone, the outermost `item`, or else the outermost. */
function blockOf(heading: Element, counts: Map<Element, number>, item: string): Element {
  const own: Element[] = [];
  for (let node = heading.parentElement; node && counts.get(node) === 1; node = node.parentElement) {
    own.push(node);
  }
  return own.findLast((node) => node.matches(item)) ?? own.at(-1) ?? heading;
}

/** The organic results, in the page's order. */
export function readResults(document: Document, engine: Engine): ReadResult[] {
  const root = document.querySelector(engine.root);
  if (!root) return [];
  const skip = engine.skip.join();
  const found = [...root.querySelectorAll(engine.title)].flatMap((heading) => {
    const url = heading.closest(skip) ? undefined : targetOf(heading);
    return url ? [{ heading, url }] : [];
  });
  const headings = found.map(({ heading }) => heading);
  const counts = countParts(headings, root);
  return found.slice(0, MAX_RESULTS).map(({ heading, url }) => {
    const block = blockOf(heading, counts, engine.item);
    const snippet = tidy(block.querySelector(engine.snippet)?.textContent ?? "");
    return { url, title: tidy(heading.textContent), snippet, block };
  });
}
