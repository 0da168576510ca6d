/**
 * A map that outlives the background but not the browser. Reads come from memory; writes go through to
 * `storage.session`, which is never on disk and is closed to content scripts.
 */
export class SessionMap<T> {
  private constructor(
    private readonly prefix: string,
    readonly entries: Map<string, T>,
  ) {}

  static async open<T>(name: string): Promise<SessionMap<T>> {
    const prefix = `${name}:`;
    const stored = Object.entries(await chrome.storage.session.get(null))
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, value]) => [key.slice(prefix.length), value as T] as const);
    return new SessionMap(prefix, new Map(stored));
  }

  /** Stores the entry as it now stands in `entries`, or its absence. */
  save(key: string): Promise<void> {
    const value = this.entries.get(key);
    return value === undefined
      ? chrome.storage.session.remove(this.prefix + key)
      : chrome.storage.session.set({ [this.prefix + key]: value });
  }
}
