// Decides what may be recorded. The agent's settings are the truth, but a change made here counts from
// the moment it is made, so the commands still in the queue are laid over them.
import builtIn from "../../../schemas/blocked-sites.json";
import type { Settings } from "../shared/api";
import { webUrl } from "../shared/urls";
import type { Command, Store } from "./store";

/** Raised whenever more is recorded than the first-run page has said, so that the user is asked again. */
export const TERMS = 2;

const DEFAULTS: Settings = {
  paused: false,
  blocked: Object.values(builtIn).filter(Array.isArray).flat(),
  allowed: [],
};

function apply(settings: Settings, command: Command): Settings {
  if (!("site" in command.params)) return { ...settings, paused: command.method === "pause" };
  const { site } = command.params;
  const blocked = settings.blocked.filter((rule) => rule !== site);
  const allowed = settings.allowed.filter((rule) => rule !== site);
  (command.method === "sites.block" ? blocked : allowed).push(site);
  return { ...settings, blocked, allowed };
}

export class Policy {
  constructor(private readonly store: Pick<Store, "facts" | "commands">) {}

  get consented(): boolean {
    return this.store.facts.terms === TERMS;
  }

  get settings(): Settings {
    return this.store.commands.reduce(apply, this.store.facts.settings ?? DEFAULTS);
  }

  /** Whether the page's site is blocked, and the name under which a new rule would overturn that. */
  site(address: string): { name: string; blocked: boolean } | undefined {
    const host = webUrl(address)?.hostname.replace(/\.$/, "");
    if (!host) return undefined;
    const { blocked, allowed } = this.settings;
    const rule = host
      .split(".")
      .map((_, at, labels) => labels.slice(at).join("."))
      .find((suffix) => allowed.includes(suffix) || blocked.includes(suffix));
    return {
      name: rule === host ? host : host.replace(/^www\.(?=.+\.)/, ""),
      blocked: rule !== undefined && !allowed.includes(rule),
    };
  }

  records(address: string): boolean {
    return this.consented && !this.settings.paused && this.site(address)?.blocked === false;
  }
}
