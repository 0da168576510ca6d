import type { Api } from "../../generated/api";

export type {
  Event as ActivityEvent,
  LedgerMark,
  OutboxMark,
  Pool,
  RankedResult,
  Scope,
  ScopeHost,
  Settings,
  ShownResult,
  VisitEvent,
} from "../../generated/api";

export type Method = keyof Api;
export type Params<M extends Method> = Api[M]["params"];
export type Result<M extends Method> = Api[M]["result"];

/** The version of the API that this extension speaks: `api` in the agent's `status`. */
export const API_VERSION = 1;
