// Finds a page's article with Mozilla's Readability. This is a script of its own, which the background
// adds to a page only when there is text to choose from.
//
// Readability gets an outline made from the lines, not a copy of the page. So it sees nothing hidden or
// editable, it sees into shadow roots, and it has far fewer elements to weigh.
import { Readability } from "@mozilla/readability";
import type { Block, Line } from "./lines";

/** Readability cannot pause. A page with more blocks and lines than this is kept whole. */
const MAX_ELEMENTS = 2500;
const HINTS = ["class", "id", "role", "itemprop"];

function outlineOf(lines: Line[]): Document | undefined {
  const outline = document.implementation.createHTMLDocument("");
  const copies = new Map<Block, Element>();
  const copyOf = (block: Block): Element => {
    if (!block.parent) return outline.body;
    let copy = copies.get(block);
    if (copy) return copy;
    const { element } = block;
    // Readability drops a form with all that it holds, and some sites wrap each page in one.
    copy = outline.createElement(/^(?!form$)[a-z]+\d?$/.test(element.localName) ? element.localName : "div");
    for (const name of HINTS) {
      const value = element.getAttribute(name);
      if (value) copy.setAttribute(name, value);
    }
    copies.set(block, copyOf(block.parent).appendChild(copy));
    return copy;
  };
  for (const [at, { text, linked, block }] of lines.entries()) {
    const line = copyOf(block).appendChild(outline.createElement("span"));
    line.dataset.line = String(at);
    line.append(`${text.slice(linked)} `);
    if (linked > 0) line.appendChild(outline.createElement("a")).append(text.slice(0, linked));
    if (copies.size + at > MAX_ELEMENTS) return undefined;
  }
  return outline;
}

/** The lines of the article; none if there is no article. */
function findArticle(lines: Line[]): Line[] {
  const outline = outlineOf(lines);
  if (!outline) return [];
  // With the lowest threshold it makes one attempt. The caller judges what that found.
  const options = { charThreshold: 1, disableJSONLD: true, serializer: (node: Node) => node as Element };
  const found = new Readability(outline, options)
    .parse()
    ?.content?.querySelectorAll<HTMLElement>("[data-line]");
  return [...(found ?? [])].flatMap(({ dataset }) => lines[Number(dataset.line)] ?? []);
}

declare global {
  /** In the content script's own world. */
  var waymarkFindArticle: typeof findArticle | undefined;
}
globalThis.waymarkFindArticle = findArticle;
