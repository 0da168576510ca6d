import { test } from "node:test";
import { isolated, lacking } from "../support/isolated.mjs";

test("fetching, in a network namespace", { skip: await lacking("IPv6") }, () =>
  isolated(new URL("fetch.isolated.mjs", import.meta.url)),
);
