import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { run } from "./profile.mjs";

const ISOLATED = ["--user", "--map-root-user", "--net", "--mount"];

export const skip =
  (await run("unshare", [...ISOLATED, "true"])).status !== 0 && "user namespaces are not allowed";

/** Runs the suite at `url` in new user, network and mount namespaces, and returns its report. */
export async function isolated(url) {
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  const command = [...ISOLATED, process.execPath, "--test-reporter=spec", fileURLToPath(url)];
  const { status, stdout, stderr } = await run("unshare", command, { env, timeout: 900_000 });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}
