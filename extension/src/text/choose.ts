// Decides which of a page's lines are worth keeping.
import type { Line } from "./lines";

/** Less than this is not an article, but a teaser or one entry among many. */
const MIN_ARTICLE = 500;
/** An article holds most of its page's prose. In a forum or a reference page, Readability finds one part. */
const ARTICLE_SHARE = 0.7;
/** With this much of the last route still on the page, the new one has only been laid over it. */
const LINGERING_SHARE = 0.8;

export const lengthOf = (lines: Line[]) => lines.reduce((sum, { text }) => sum + text.length, 0);
const proseOf = (lines: Line[]) => lines.reduce((sum, { text, linked }) => sum + text.length - linked, 0);

/** The lines outside the site's navigation, header and footer, unless that is all there is. */
export function contentOf(lines: Line[]): Line[] {
  const content = lines.filter(({ block }) => !block.furniture);
  return content.length > 0 ? content : lines;
}

export const mayBeArticle = (lines: Line[]) => proseOf(lines) >= MIN_ARTICLE;

/** The article with the page's headline, code and discussion; or, if it is no article, all of `lines`. */
export function chooseLines(lines: Line[], article: Line[]): Line[] {
  const inArticle = new Set(article);
  const others = lines.filter((line) => !inArticle.has(line) && !line.block.valued);
  const prose = proseOf(article);
  if (prose < MIN_ARTICLE || prose < ARTICLE_SHARE * (prose + proseOf(others))) return lines;
  return lines.filter(
    (line) => inArticle.has(line) || line.block.valued || line.block.element.localName === "h1",
  );
}

/** The lines that belong to a new route, given those of the route before. */
export function withoutLingering(lines: Line[], before: string[]): Line[] {
  const shown = new Set(lines.map(({ text }) => text));
  const total = (texts: string[]) => texts.reduce((sum, text) => sum + text.length, 0);
  if (total(before.filter((text) => shown.has(text))) < LINGERING_SHARE * total(before)) return lines;
  const old = new Set(before);
  return lines.filter(({ text }) => !old.has(text));
}
