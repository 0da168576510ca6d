import { test } from "node:test";
import { isolated, skip } from "../support/isolated.mjs";

test("the canaries, in a network namespace", { skip }, () =>
  isolated(new URL("canary.isolated.mjs", import.meta.url)),
);
