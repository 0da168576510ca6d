// Activity for tests, as lines of a search log and as a browser's events.
export const result = (rank) => `https://r${rank}.example/`;
export const results = Array.from({ length: 10 }, (_, index) => result(index + 1));

let hours = 0;

/** A line of a search log, a day from any other. Each click is [url, dwell]. */
export function search(query, ...clicks) {
  hours += 25;
  const at = (seconds) => new Date(Date.UTC(2026, 0, 5, hours, 0, seconds)).toISOString();
  return {
    time: at(0),
    query,
    results: results.map((url) => ({ url, title: `Title of ${url}`, snippet: "" })),
    clicks: clicks.map(([url, dwell], index) => ({ url, time: at(5 + 600 * index), dwell })),
  };
}

/** The parameters of `events.record` for a search that ends on `url`. */
export function browse(name, query, url) {
  const time = Date.now();
  const events = [
    { visit: `${name}-results`, type: "visit", url: "https://engine.example/", how: "typed" },
    { visit: `${name}-results`, type: "search", engine: "engine", query, results: [{ url }] },
    { visit: name, type: "visit", url, title: `Title of ${url}`, from: `${name}-results`, how: "link" },
    { visit: name, type: "attention", ms: 90_000 },
    { visit: name, type: "copy" },
  ];
  return {
    browser: "test",
    events: events.map((event, index) => ({ id: `${name}-${index}`, time, ...event })),
  };
}

export async function top(profile, query) {
  return (await profile.json("rerank", query, ...results)).results[0];
}

/** Imports the searches, and approves their marks. */
export async function share(profile, ...searches) {
  await profile.import(...searches);
  await profile.json("outbox", "add", "--since", "2000-01-01");
  const { marks } = await profile.json("outbox", "list");
  await profile.json("outbox", "approve", ...marks.map((mark) => mark.id));
}
