// Small pages with the structure of each engine's, an advertisement and a widget included.

export const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const STYLE = `<style>
  body { margin: 0; font: 14px/1.5 system-ui, sans-serif; color: #40464d; background: #fff }
  body.dark { color: #c5c9ce; background: #1f2023 }
  header { padding: 20px 48px; border-bottom: 1px solid #8884 }
  input { width: 600px; padding: 10px 20px; border: 1px solid #8886; border-radius: 24px; font-size: 16px;
          color: inherit; background: none }
  main { width: 642px; padding: 20px 48px }
  ol { margin: 0; padding: 0; list-style: none }
  h2, h3 { margin: 0; font-size: 20px; font-weight: 400 }
  p { margin: 0 }
  a { color: #1a3fb3; text-decoration: none }
  .dark a { color: #9cc0ff }
  cite { font-style: normal; font-size: 13px }
  .entry { margin-bottom: 24px }
</style>`;

const base64 = (text) => Buffer.from(text).toString("base64url");
const cite = ({ url }) => `<cite>${escapeHtml(url)}</cite>`;
const snippetOf = ({ snippet = "" }) => escapeHtml(snippet);
const link = (href, html) => `<a class="organic" href="${escapeHtml(href)}">${html}</a>`;

/** For each engine: its address, how it wraps links, and its list of results around `entries`. */
export const ENGINES = {
  google: {
    address: "https://www.google.com/search?q=",
    entry: (result) =>
      `<div class="MjjYud"><div class="entry">${link(result.url, `<h3>${escapeHtml(result.title)}</h3>`)}
       ${cite(result)}<p data-sncf="1">${snippetOf(result)}</p></div></div>`,
    list: (entries, extras) => `<div id="center_col">
      ${extras ? '<div id="tads" class="entry"><a href="https://ads.example/"><h3>Advertisement</h3></a></div>' : ""}
      <div id="rso"><div>${entries.slice(0, 2).join("")}</div>
      ${extras ? '<div class="MjjYud entry" data-initq="q"><a href="https://widget.example/"><h3>Widget</h3></a></div>' : ""}
      ${entries.slice(2).join("")}</div><div id="botstuff"></div></div>`,
  },
  bing: {
    address: "https://www.bing.com/search?q=",
    entry: (result) =>
      `<li class="b_algo entry"><h2>${link(`https://www.bing.com/ck/a?!&&p=1&u=a1${base64(result.url)}`, escapeHtml(result.title))}</h2>
       ${cite(result)}<div class="b_caption"><p>${snippetOf(result)}</p></div></li>`,
    list: (entries, extras) => `<ol id="b_results">
      ${extras ? '<li class="b_ad entry"><ul><li class="b_algo"><h2><a href="https://ads.example/">Advertisement</a></h2></li></ul></li>' : ""}
      ${entries.slice(0, 2).join("")}
      ${extras ? '<li class="b_ans entry"><h2><a href="https://widget.example/">Widget</a></h2></li>' : ""}
      ${entries.slice(2).join("")}<li class="b_pag"></li></ol>`,
  },
  duckduckgo: {
    address: "https://duckduckgo.com/?q=",
    scripted: true,
    entry: (result) =>
      `<li data-layout="organic" class="entry"><article><h2>${link(result.url, escapeHtml(result.title))}</h2>
       ${cite(result)}<p data-result="snippet">${snippetOf(result)}</p></article></li>`,
    list: (entries, extras) => `<ol class="react-results--main">
      ${extras ? '<li data-layout="ad" class="entry"><h2><a href="https://ads.example/">Advertisement</a></h2></li>' : ""}
      ${entries.join("")}</ol>`,
  },
  duckduckgoHtml: {
    address: "https://html.duckduckgo.com/html/?q=",
    entry: (result) =>
      `<div class="result entry"><h2>${link(`//duckduckgo.com/l/?uddg=${encodeURIComponent(result.url)}`, escapeHtml(result.title))}</h2>
       ${cite(result)}<p class="result__snippet">${snippetOf(result)}</p></div>`,
    list: (entries, extras) => `<div id="links">
      ${extras ? '<div class="result result--ad entry"><h2><a href="https://ads.example/">Advertisement</a></h2></div>' : ""}
      ${entries.join("")}<div class="feedback-btn"></div></div>`,
  },
};

export const searchUrl = (query, engine = "google") => ENGINES[engine].address + encodeURIComponent(query);

/**
 * A result page. `<template id="sent">` keeps the list as the engine sent it. With `held`, the list appears
 * only when the test calls the page's `show()`.
 */
export function resultPage(engine, query, results, { extras = true, held = false, dark = false } = {}) {
  const { entry, list, scripted } = ENGINES[engine];
  const html = list(results.map(entry), extras);
  return `<!doctype html><meta charset="utf-8"><title>${escapeHtml(query)} - Search</title>${STYLE}
    <body class="${dark ? "dark" : ""}">
    <header><form method="${engine === "duckduckgoHtml" ? "post" : "get"}" action="?"><input name="q" value="${escapeHtml(query)}"></form></header>
    <template id="sent">${html}</template><main>${scripted || held ? "" : html}</main>
    <script>
      function show() { document.querySelector("main").innerHTML = sent.innerHTML; }
      ${scripted && !held ? 'addEventListener("DOMContentLoaded", () => setTimeout(show));' : ""}
    </script>`;
}

export function article(title, body = "") {
  return `<!doctype html><meta charset="utf-8"><title>${escapeHtml(title)}</title>${STYLE}
    <main><h1>${escapeHtml(title)}</h1><p id="text">A paragraph worth copying.</p>${body}
    <div style="height: 3000px"></div></main>`;
}

/** Results whose addresses and titles name their topic and their rank. */
export function numberedResults(topic, length = 8) {
  return Array.from({ length }, (_, at) => ({
    url: `https://site${at + 1}.example/${topic}`,
    title: `Result ${at + 1} on ${topic}`,
    snippet: "A few words from the page.",
  }));
}

/** A PDF of one page. `padding` bytes of comment make it as large as a test needs. */
export function pdf(text, padding = 0) {
  const content = `BT /F1 12 Tf 20 100 Td (${text}) Tj ET`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 200] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
  ];
  let file = `%PDF-1.4\n%${"x".repeat(padding)}\n`;
  let table = "xref\n0 6\n0000000000 65535 f \n";
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}

/** Paragraphs enough for an article, each of which names the topic. */
export function prose(topic, paragraphs = 6) {
  const sentence = "is described here at some length, with commas, so that it reads like an article. ";
  return Array.from(
    { length: paragraphs },
    (_, at) => `<p>Part ${at} of ${topic} ${sentence.repeat(3)}</p>`,
  ).join("");
}
