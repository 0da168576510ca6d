import { test } from "node:test";
import { isolated, lacking } from "../support/isolated.mjs";

test("automatic sharing, in a network namespace", { skip: await lacking("IPv6") }, () =>
  isolated(new URL("sharing.isolated.mjs", import.meta.url)),
);
