// Derives the TypeScript types of the agent's API from its schema. Only tsc needs them.
import { mkdir, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { compileFromFile } from "json-schema-to-typescript";

const schema = fileURLToPath(new URL("../../schemas/api.json", import.meta.url));
const folder = new URL("../generated/", import.meta.url);
await mkdir(folder, { recursive: true });
await writeFile(new URL("api.d.ts", folder), await compileFromFile(schema, { ignoreMinAndMaxItems: true }));
