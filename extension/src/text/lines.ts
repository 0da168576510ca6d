// Reads what a page shows as lines of text. What must never be recorded is left out here, so nothing
// that comes later has to know of it.

/** Together they bound the work on a huge page. What lies beyond is not read. */
const MAX_NODES = 300_000;
const MAX_CHARACTERS = 2 << 20;
const MAX_DEPTH = 400;
/** How many nodes are read between two pauses. */
export const NODES_A_STEP = 200;

/** Elements whose content is not text on the page, or is a form's value. */
const UNREAD = new Set(
  `audio canvas datalist embed head iframe input noscript object output rp rt script select style template
  textarea video`.split(/\s+/),
);
/** Code editors draw their text beside the element that takes the keys. */
const EDITOR = `[role=textbox], [role=searchbox], [role=combobox], [role=spinbutton],
  .monaco-editor, .CodeMirror, .cm-editor, .ace_editor, .xterm`;
/** A password that is shown in the clear is known by its `autocomplete`. */
const PASSWORD = "input[type=password], input[autocomplete$=-password]";
const FURNITURE = "nav, [role=navigation], [role=menu], [role=menubar], [role=banner], [role=contentinfo]";
/** Within these, a header or footer belongs to the content and not to the site. */
const SECTIONS = "article, main, section, [role=main]";
const DISCUSSION = /(?<![a-z])(comment|answer|reply|replies|commtext)/i;

/** An element that begins lines of its own. */
export interface Block {
  element: Element;
  parent?: Block;
  /** Navigation, or the site's header or footer. */
  furniture: boolean;
  /** Code, or part of a discussion: worth keeping even beside an article. */
  valued: boolean;
}

export interface Line {
  text: string;
  /** How many of its characters are in links. */
  linked: number;
  block: Block;
}

export interface Reading {
  lines: Line[];
  shadowRoots: ShadowRoot[];
  /** Why none of the page may be kept. */
  refusal?: "password" | "editor";
}

interface Context {
  block: Block;
  depth: number;
  inLink: boolean;
  /** Whether the text directly in this element is drawn. */
  drawn: boolean;
  preformatted: boolean;
  /** What follows the element's content. */
  boundary: "" | " " | "\n";
  next(): Node | null | undefined;
}

function isEditable(element: Element): boolean {
  const { isContentEditable, editContext } = element as HTMLElement & { editContext?: unknown };
  return isContentEditable || Boolean(editContext) || element.matches(EDITOR);
}

/** Whether neither the element nor anything in it can be seen. Measures only where that can matter. */
function isConcealed(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === "none" || style.opacity === "0" || style.contentVisibility === "hidden") return true;
  const placed = style.position === "absolute" || style.position === "fixed";
  const clips = style.overflow !== "visible" && style.display !== "contents";
  if (!placed && !clips) return false;
  if (placed && /^rect\((\dpx,? ?){4}\)$/.test(style.clip)) return true;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (clips && (width <= 1 || height <= 1)) return true;
  // Pushed off the page on purpose, which is not the same as scrolled out of view.
  const [left, top] = [Number.parseFloat(style.left), Number.parseFloat(style.top)];
  return placed && ((left < -999 && right < 0) || (top < -999 && bottom < 0));
}

/** The children as they are drawn, through open shadow roots and their slots. */
function childrenOf(element: Element): Context["next"] {
  let listed: Node[] | undefined;
  if (element.localName === "slot") listed = (element as HTMLSlotElement).assignedNodes?.();
  if (listed?.length === 0) listed = undefined;
  if (element.localName === "details" && !element.hasAttribute("open")) {
    listed = [...element.children].filter(({ localName }) => localName === "summary").slice(0, 1);
  }
  if (listed) {
    const nodes = listed.values();
    return () => nodes.next().value;
  }
  let child = (element.shadowRoot ?? element).firstChild;
  return () => {
    const current = child;
    child = current?.nextSibling ?? null;
    return current;
  };
}

function blockFor(element: Element, parent: Block, preformatted: boolean): Block {
  const ofSite = /^(header|footer)$/.test(element.localName) && !element.closest(SECTIONS);
  const names = ["class", "id", "itemprop"].map((name) => element.getAttribute(name)).join(" ");
  return {
    element,
    parent,
    furniture: parent.furniture || ofSite || element.matches(FURNITURE),
    valued: parent.valued || preformatted || DISCUSSION.test(names),
  };
}

function boundaryOf({ localName }: Element, display: string): Context["boundary"] {
  if (localName === "br" || localName === "text") return "\n";
  if (display === "inline" || display === "contents" || display.startsWith("ruby")) {
    return localName === "img" || localName === "svg" ? " " : "";
  }
  return display.startsWith("inline") || display === "math" ? " " : "\n";
}

function enter(
  element: Element,
  style: CSSStyleDeclaration,
  outer: Pick<Context, "block" | "depth" | "inLink">,
): Context {
  const boundary = boundaryOf(element, style.display);
  const preformatted = /^(pre|break-spaces)/.test(style.whiteSpace);
  const begins = boundary === "\n" && element.localName !== "br";
  return {
    block: begins ? blockFor(element, outer.block, element.localName === "pre") : outer.block,
    depth: outer.depth + 1,
    inLink: outer.inLink || element.localName === "a",
    drawn: style.visibility === "visible" && style.fontSize !== "0px",
    preformatted,
    boundary,
    next: childrenOf(element),
  };
}

function isShownPassword(element: Element): boolean {
  if (!element.matches(PASSWORD)) return false;
  return element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().width > 1;
}

/** Gathers the pieces of one line after another. */
class LineWriter {
  readonly lines: Line[] = [];
  characters = 0;
  #text = "";
  #linked = 0;

  write(text: string, { inLink, preformatted, block }: Context): void {
    const room = text.slice(0, Math.max(MAX_CHARACTERS - this.characters, 0));
    this.characters += room.length;
    for (const [at, piece] of (preformatted ? room.split("\n") : [room]).entries()) {
      if (at > 0) this.endLine(block);
      this.#text += piece;
      if (inLink) this.#linked += piece.trim().length;
    }
  }

  separate(boundary: Context["boundary"], block: Block): void {
    if (boundary === "\n") this.endLine(block);
    else this.#text += boundary;
  }

  endLine(block: Block): void {
    const text = this.#text.replace(/\s+/g, " ").replaceAll("\u00AD", "").trim();
    if (text) this.lines.push({ text, linked: Math.min(this.#linked, text.length), block });
    this.#text = "";
    this.#linked = 0;
  }
}

/** Reads the page, and yields after every `NODES_A_STEP` nodes so that the caller can pause or give up. */
export function* readLines(document: Document): Generator<void, Reading> {
  const refuse = (refusal: Reading["refusal"]): Reading => ({ lines: [], shadowRoots, refusal });
  const shadowRoots: ShadowRoot[] = [];
  const { body } = document;
  if (!body) return refuse(undefined);
  if (body.isContentEditable) return refuse("editor");
  // The walk may end before it comes to the field.
  if ([...document.querySelectorAll(PASSWORD)].some(isShownPassword)) return refuse("password");

  const writer = new LineWriter();
  const block: Block = { element: body, furniture: false, valued: false };
  const bodyStyle = getComputedStyle(body);
  if (bodyStyle.display === "none") return refuse(undefined);
  const stack: Context[] = [{ ...enter(body, bodyStyle, { block, depth: 0, inLink: false }), block }];
  for (let nodes = 1; nodes <= MAX_NODES && writer.characters < MAX_CHARACTERS; nodes++) {
    if (nodes % NODES_A_STEP === 0) yield;
    let node = stack.at(-1)?.next();
    while (!node && stack.length > 1) {
      const done = stack.pop() as Context;
      writer.separate(done.boundary, done.block);
      node = stack.at(-1)?.next();
    }
    if (!node) break;
    const context = stack.at(-1) as Context;
    if (node.nodeType === Node.TEXT_NODE && context.drawn) writer.write(node.nodeValue ?? "", context);
    if (node.nodeType !== Node.ELEMENT_NODE) continue;

    const element = node as Element;
    if (element.localName === "input" && isShownPassword(element)) return refuse("password");
    if (UNREAD.has(element.localName) || context.depth >= MAX_DEPTH || isEditable(element)) {
      writer.separate(" ", context.block);
      continue;
    }
    const style = getComputedStyle(element);
    // An SVG's titles and definitions have a style, but are not drawn.
    if (isConcealed(element, style) || /^(title|desc|defs|metadata)$/.test(element.localName)) continue;
    if (element.shadowRoot) shadowRoots.push(element.shadowRoot);
    const inner = enter(element, style, context);
    writer.separate(inner.boundary, context.block);
    stack.push(inner);
  }
  writer.endLine(stack.at(-1)?.block ?? block);
  return { lines: writer.lines, shadowRoots };
}
