import { test } from "node:test";
import { isolated, skip } from "../support/isolated.mjs";

test("automatic sharing, in a network namespace", { skip }, () =>
  isolated(new URL("sharing.isolated.mjs", import.meta.url)),
);
