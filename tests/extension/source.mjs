import { webcrypto } from "node:crypto";
import { createRequire } from "node:module";

// Node 18 has no global `crypto`.
globalThis.crypto ??= webcrypto;

export { importSource, parsePage } from "../../extension/tools/source.mjs";
export const requirePackage = createRequire(new URL("../../extension/", import.meta.url));
