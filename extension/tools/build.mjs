// Writes one unpacked extension for each browser. They differ in the manifest alone.
import { cp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { manifests } from "./manifest.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const pages = {
  welcome: "Welcome to Waymark",
  popup: "Waymark",
  outbox: "Waymark outbox",
  cleared: "History cleared",
  frame: "Waymark",
};

const html = (name, title) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="stylesheet" href="${name}.css">
<script src="${name}.js" defer></script>
<body></body>
</html>
`;

for (const [browser, manifest] of Object.entries(manifests)) {
  const outdir = join(root, "../build/extension", browser);
  await rm(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: {
      background: "src/background/main.ts",
      content: "src/content/main.ts",
      article: "src/text/article.ts",
      ...Object.fromEntries(Object.keys(pages).map((name) => [name, `src/pages/${name}.tsx`])),
    },
    outdir,
    bundle: true,
    target: "es2022",
    logLevel: "warning",
  });
  await cp(join(root, "static"), outdir, { recursive: true });
  await cp(join(root, "node_modules/@mozilla/readability/LICENSE.md"), join(outdir, "article.LICENSE.txt"));
  await writeFile(join(outdir, "manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  for (const [name, title] of Object.entries(pages)) {
    await writeFile(join(outdir, `${name}.html`), html(name, title));
  }
}
