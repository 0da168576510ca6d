// The fetcher refuses loopback, so its tests run in a network of their own, where loopback has other addresses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { run } from "../support/profile.mjs";

const ISOLATED = ["--user", "--map-root-user", "--net", "--mount"];
const skip = (await run("unshare", [...ISOLATED, "true"])).status !== 0 && "user namespaces are not allowed";

test("fetching, in a network namespace", { skip }, async () => {
  const suite = fileURLToPath(new URL("fetch.isolated.mjs", import.meta.url));
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  const { status, stdout, stderr } = await run(
    "unshare",
    [...ISOLATED, process.execPath, "--test-reporter=spec", suite],
    {
      env,
      timeout: 600_000,
    },
  );
  assert.equal(status, 0, stdout + stderr);
});
