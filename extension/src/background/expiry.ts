// Browsers report their own expiry of old history exactly as they report a deletion by the user. These
// rules tell the two apart, and where they cannot, they take it for expiry: erasing cannot be undone.
import { sites } from "../../../schemas/url-parameters.json";
import { essentialUrl, listed, webUrl } from "../shared/urls";

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
/** Chromium expires every visit after 90 days, and Firefox those to a long address (PlacesExpiration). */
const AGE_LIMIT_MS = 89 * DAY_MS;
const FIREFOX_LONG_URL = 255;
/** Otherwise Firefox expires only when its history is full: the oldest first, and none of the last week. */
const FIREFOX_SPARED_MS = 7 * DAY_MS;

/** The newest entries of the history that is left. */
export interface Remaining {
  entries: { url?: string; title?: string; lastVisitTime?: number; visitCount?: number }[];
  /** Whether there are older ones. */
  cut: boolean;
}

/** Gives, for a removed address, the time before which it may have expired by itself. */
export function expiryHorizon({ entries, cut }: Remaining, firefox: boolean, now: number) {
  const oldest = entries.reduce((time, { lastVisitTime }) => Math.min(time, lastVisitTime || now), now);
  const bySize = Math.min(oldest + MINUTE_MS, now - FIREFOX_SPARED_MS);
  return (url: string) => {
    const byAge = !firefox || url.length > FIREFOX_LONG_URL ? now - AGE_LIMIT_MS : 0;
    // Of what is older than the listed entries, nothing is known.
    return Math.round(Math.max(byAge, firefox ? bySize : 0, cut ? oldest : 0));
  };
}

const siteOf = (url: string) => /^https?:\/\/(?:www\.)?([^/]*)/.exec(url)?.[1];

export const withoutQuery = (url: string) => url.replace(/^([^?#]*)\?[^#]*/, "$1");

/** Equal for all addresses that the agent takes for one page, and for a few more. */
export function looseKey(address: string): string {
  const url = webUrl(essentialUrl(address));
  if (!url) return "";
  const onSite = (pattern: string) => `.${url.hostname}.`.includes(`.${pattern.replace(/^\*\.|\.\*$/, "")}.`);
  const rules = sites.filter(({ hosts }) => hosts.some(onSite));
  const cut = rules.flatMap((rule) => rule.cut);
  const query = [...url.searchParams].filter(([name]) => !listed(cut, name.toLowerCase())).sort();
  const segments = rules.flatMap((rule) => rule.segments ?? []);
  const path = url.pathname.split("/").filter((part) => part && !segments.includes(part.split("=")[0] ?? ""));
  const unescaped = path
    .join("/")
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number(`0x${hex}`)));
  return JSON.stringify([siteOf(url.href), unescaped, query, url.hash]);
}

/**
 * Those of `removed` whose page the browser no longer knows under any address. The agent forgets by page,
 * so an old `page#section` that expires must not take this week's visits to `page` with it.
 */
export function whollyGone(removed: string[], { entries }: Remaining): string[] {
  const hosts = new Set(removed.map(siteOf));
  const left = new Set<string>();
  for (const { url = "", title } of entries) {
    if (!hosts.has(siteOf(url))) continue;
    // Firefox also lists what only redirected, and has no title for it.
    left.add(title ? looseKey(url) : essentialUrl(url));
    // If a form led there, the visit was recorded without the query.
    if (withoutQuery(url) !== url) left.add(looseKey(withoutQuery(url)));
  }
  return removed.filter((url) => !left.has(looseKey(url)) && !left.has(essentialUrl(url)));
}
