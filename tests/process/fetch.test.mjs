import { test } from "node:test";
import { isolated, skip } from "../support/isolated.mjs";

test("fetching, in a network namespace", { skip }, () =>
  isolated(new URL("fetch.isolated.mjs", import.meta.url)),
);
