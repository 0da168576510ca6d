import { credentials, credentials_when_long, long, tracking } from "../../../schemas/url-parameters.json";

const MAX_URL = 8192;

type Unwanted = (name: string, value: string) => boolean;

/** The parsed URL, if it is http or https. */
export function webUrl(text: string, base?: string): URL | undefined {
  if (!URL.canParse(text, base)) return undefined;
  const url = new URL(text, base);
  return url.protocol === "https:" || url.protocol === "http:" ? url : undefined;
}

export function listed(patterns: string[], name: string): boolean {
  return patterns.some((pattern) =>
    pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
  );
}

/** As in ERR_SSL_PROTOCOL_ERROR or release-notes. A plus has become a space by now. */
const isWords = (value: string) => /[_. -]/.test(value) && /^([a-z_. -]+|[A-Z_. -]+)$/.test(value);

const isCredential: Unwanted = (name, value) =>
  listed(credentials, name) ||
  (value.length >= long && listed(credentials_when_long, name) && !isWords(value));

/** As in `next=/reset?token=…`. */
const holdsCredential = (value: string) =>
  value
    .split(/[?&#;]/)
    .slice(1)
    .some((pair) => keptPairs([pair], isCredential).length === 0);

/** Filters `name=value` pairs, leaving the spelling of the others as it was. */
function keptPairs(pairs: string[], unwanted: Unwanted): string[] {
  return pairs.filter((pair) => {
    const [name, value] = [...new URLSearchParams(pair)][0] ?? ["", ""];
    return !(pair.includes("=") && unwanted(name.toLowerCase(), value));
  });
}

function cutParameters(url: URL, unwanted: Unwanted): void {
  const cut = (text: string) => keptPairs(text.split("&"), unwanted).join("&");
  url.search = cut(url.search.slice(1));
  // A fragment is a list of parameters, or a route with a query of its own.
  url.hash = url.hash.slice(1).split("?").map(cut).filter(Boolean).join("?");
  url.pathname = url.pathname.replace(/;[^/]*/g, (list) => keptPairs(list.split(";"), unwanted).join(";"));
}

/** The form in which a URL may be stored, without credentials or the named fields; none if it may not be. */
export function storableUrl(text: string, fields: string[] = []): string | undefined {
  const url = webUrl(text);
  if (!url) return undefined;
  url.username = "";
  url.password = "";
  const names = fields.map((field) => field.toLowerCase());
  cutParameters(
    url,
    (name, value) => isCredential(name, value) || holdsCredential(value) || names.includes(name),
  );
  return url.href.length <= MAX_URL ? url.href : undefined;
}

/** The URL without what does not tell pages apart. A fragment stays only where it is a route. */
export function essentialUrl(text: string): string {
  const url = webUrl(storableUrl(text) ?? "");
  if (!url) return "";
  if (!/^#[/!]/.test(url.hash)) url.hash = "";
  cutParameters(url, (name) => listed(tracking, name));
  return url.href;
}
