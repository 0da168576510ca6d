// Prints what the extension reads from a saved result page.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { importSource, parsePage } from "./source.mjs";

const [file, url, ...extra] = process.argv.slice(2);
if (!file || !URL.canParse(url) || extra.length > 0) {
  console.error(
    "usage: read-results FILE URL\n  FILE is a saved page (.html or .html.gz); URL is its address.",
  );
  process.exit(2);
}

const { engineAt } = await importSource("engines/rules.ts");
const { readResults } = await importSource("engines/read.ts");
try {
  // npm runs scripts in the package's folder, and names the caller's in INIT_CWD.
  const bytes = await readFile(resolve(process.env.INIT_CWD ?? ".", file));
  const html = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  const engine = engineAt(url);
  const results = engine ? readResults(parsePage(html, url), engine) : [];
  console.log(JSON.stringify(results, ["url", "title"], 2));
} catch (error) {
  console.error(`read-results: ${file}: ${error.message}`);
  process.exit(1);
}
