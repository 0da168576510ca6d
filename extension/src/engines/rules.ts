// What a URL means to the built-in engines. docs/extension.md describes the fields of a rule.
import { engines } from "../../../schemas/search-engines.json";
import { essentialUrl, webUrl } from "../shared/urls";

interface Redirect {
  path: string;
  parameters: string[];
  base64After?: string;
}

export interface Engine {
  id: string;
  name: string;
  hosts: string[];
  paths: string[];
  query: string;
  queryField?: string;
  page: string[];
  root: string;
  end: string;
  title: string;
  item: string;
  snippet: string;
  skip: string[];
  internal: string[];
  redirects: Redirect[];
}

const ENGINES: Engine[] = engines;

const enginesOn = (url: URL) => ENGINES.filter(({ hosts }) => hosts.includes(url.hostname));

/** The engine whose result page this is. Without https, anyone on the network could pose as one. */
export function engineAt(address: string): Engine | undefined {
  const url = webUrl(address);
  if (url?.protocol !== "https:") return undefined;
  return enginesOn(url).find(
    ({ paths, query, queryField }) =>
      paths.includes(url.pathname) && (queryField || url.searchParams.get(query)),
  );
}

function decodeTarget(value: string, { base64After: prefix }: Redirect): string {
  if (prefix === undefined) return value;
  if (!value.startsWith(prefix)) return "";
  try {
    const bytes = atob(value.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/"));
    return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  } catch {
    return "";
  }
}

/** Where an engine's redirect link leads, read from the link itself; none for any other URL. */
export function redirectTarget(address: string): string | undefined {
  const url = webUrl(address);
  if (!url) return undefined;
  return enginesOn(url)
    .flatMap(({ redirects }) => redirects)
    .filter(({ path }) => path === url.pathname)
    .flatMap((rule) => rule.parameters.map((name) => decodeTarget(url.searchParams.get(name) ?? "", rule)))
    .map((target) => webUrl(target)?.href)
    .find(Boolean);
}

/** Whether a link stays with the engine: another search, an advertisement or an opaque redirect. */
export function isInternal(url: URL): boolean {
  return enginesOn(url).some(({ internal }) => internal.includes(url.pathname));
}

/** Equal for two addresses of one page. Engines rewrite theirs freely, so only the search counts there. */
export function pageKey(address: string): string {
  const engine = engineAt(address);
  if (!engine) return essentialUrl(address);
  const { searchParams } = new URL(address);
  return JSON.stringify([engine.id, ...[engine.query, ...engine.page].map((name) => searchParams.get(name))]);
}
