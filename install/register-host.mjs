// usage: node register-host.mjs chromium|firefox FOLDER HOST
// Writes the manifest through which a browser finds the native host, and lets only the extension start it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [family, folder, path] = process.argv.slice(2);
const identity = JSON.parse(readFileSync(new URL("../extension/identity.json", import.meta.url), "utf8"));
const allowed =
  family === "firefox"
    ? { allowed_extensions: [identity.firefox] }
    : { allowed_origins: [`chrome-extension://${identity.chromium}/`] };
const manifest = { name: identity.host, description: "Waymark's agent", path, type: "stdio", ...allowed };

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, `${identity.host}.json`), `${JSON.stringify(manifest, null, 2)}\n`);
