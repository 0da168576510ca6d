// A result page shaped like Google's, and of its size: about 400 kB and 2,200 elements, of which a quarter
// of the bytes and an eighth of the elements follow the results.
import { escapeHtml } from "../../tests/browser/support/pages.mjs";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");
const CLASSES = 1500;

const nest = (depth, seed, html) =>
  `${times(depth, (at) => `<div class="c${(seed * 31 + at * 7) % CLASSES}" data-id="${seed}-${at}-0123456789abcdef">`)}${html}${"</div>".repeat(depth)}`;
const widgets = (count, seed) =>
  times(count, (at) =>
    nest(8, seed + at, `<a href="/search?q=related+${at}"><span>Related topic ${at}</span></a>`),
  );
const script = (lines) =>
  `<script>${times(lines, (at) => `function f${at}(a,b){return a.x${at}+b*${at}+"0123456789"}`)}</script>`;

const STYLE = `<style>body{font:14px/1.5 sans-serif}#center_col{width:652px;float:left}
  ${times(CLASSES, (at) => `.c${at}{color:#${(at % 900) + 100};position:relative;margin:0 0 ${at % 2}px;max-width:${652 + at}px}`)}</style>`;

const result = ({ url, title }, at) =>
  `<div class="MjjYud">${nest(6, at, `<a href="${escapeHtml(url)}"><h3>${escapeHtml(title ?? url)}</h3></a>`)}
   ${times(5, (part) => nest(8, at + part, "<span>More about this result</span>"))}
   <div data-sncf="1">${"Some words from the page, around those of the query. ".repeat(3)}</div></div>`;

/** The page's own clock. It starts once the last result is in the DOM, and stops when the order changes. */
const CLOCK = `<script>
  function startClock() {
    const appeared = performance.now();
    window.latency = new Promise((resolve) => {
      new MutationObserver(() => resolve(performance.now() - appeared))
        .observe(document.getElementById("rso"), { childList: true, subtree: true });
      setTimeout(resolve, 1000, null);
    });
  }
</script>`;

/** The parts of the page, in order. An engine can send the header before it has searched. */
export function realisticPage({ query, results }) {
  return {
    header: `<!doctype html><meta charset="utf-8"><title>${escapeHtml(query)}</title>${STYLE}${CLOCK}
      ${script(2500)}<body><header>${widgets(40, 100)}</header>`,
    upToResults: `<div id="rcnt"><div id="center_col">${widgets(100, 400)}
      <div id="rso">${results.map(result).join("")}</div>`,
    rest: `<div id="botstuff">${widgets(15, 200)}</div></div><div id="rhs">${widgets(15, 300)}</div></div>`,
    script: script(1500),
  };
}

/** The same results with nothing around them, so that the time is Waymark's alone. */
export function plainPage({ query, results }) {
  return {
    header: `<!doctype html><meta charset="utf-8"><title>${escapeHtml(query)}</title>${CLOCK}<body><header>Search</header>`,
    upToResults: `<div id="rcnt"><div id="center_col"><div id="rso">${results.map(result).join("")}</div>`,
    rest: `<div id="botstuff"></div></div></div>`,
    script: "",
  };
}
