// What outlives the browser: the queue for the agent, and a few facts. It is in IndexedDB because
// content scripts can read and write `storage.local`, and because appending there costs the same
// however long the queue is.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { ActivityEvent, Settings } from "../shared/api";

/** A change of settings. It waits in the same queue as events, so the agent sees both in order. */
export type Command =
  | { method: "pause" | "resume"; params: { time: number } }
  | { method: "sites.block" | "sites.unblock"; params: { site: string } };

export type Item = ActivityEvent | Command;

export interface Facts {
  /** This browser's id at the agent. It is drawn at consent, so it also stands for it. */
  browser?: string;
  /** The agent's settings, as last heard. */
  settings?: Settings;
}

interface Schema extends DBSchema {
  queue: { key: number; value: Item; indexes: { commands: string } };
  facts: { key: "facts"; value: Facts };
}

/** Weeks of browsing. Past this, new events are dropped rather than fill the disk. */
export const QUEUE_CAPACITY = 200_000;

export const isCommand = (item: Item): item is Command => "method" in item;

export class Store {
  private constructor(
    private readonly db: IDBPDatabase<Schema>,
    public facts: Facts,
    /** The commands in the queue, oldest first. */
    readonly commands: Command[],
    public length: number,
  ) {}

  static async open(): Promise<Store> {
    const db = await openDB<Schema>("waymark", 1, {
      upgrade(db) {
        db.createObjectStore("queue", { autoIncrement: true }).createIndex("commands", "method");
        db.createObjectStore("facts");
      },
    });
    const keys = (await db.getAllKeysFromIndex("queue", "commands")).sort((a, b) => a - b);
    const commands = (await Promise.all(keys.map((key) => db.get("queue", key)))) as Command[];
    return new Store(db, (await db.get("facts", "facts")) ?? {}, commands, await db.count("queue"));
  }

  get full(): boolean {
    return this.length >= QUEUE_CAPACITY;
  }

  /** `facts` changes at once; the promise says when the change is stored. */
  async remember(facts: Facts): Promise<void> {
    this.facts = { ...this.facts, ...facts };
    await this.db.put("facts", this.facts, "facts");
  }

  /** `commands` changes at once; the promise says when the items are stored. */
  async append(items: Item[]): Promise<void> {
    const commands = items.filter(isCommand);
    const kept = this.full ? commands : items;
    this.commands.push(...commands);
    const transaction = this.db.transaction("queue", "readwrite");
    await Promise.all([...kept.map((item) => transaction.store.add(item)), transaction.done]);
    this.length += kept.length;
  }

  /** The oldest items, with the keys to remove them by. */
  async head(limit: number): Promise<{ key: number; item: Item }[]> {
    const { store } = this.db.transaction("queue");
    const [keys, items] = await Promise.all([store.getAllKeys(null, limit), store.getAll(null, limit)]);
    return items.map((item, at) => ({ key: keys[at] as number, item }));
  }

  /** Removes a leading part of what `head` gave. */
  async remove(entries: { key: number; item: Item }[]): Promise<void> {
    await this.db.delete("queue", IDBKeyRange.upperBound(entries.at(-1)?.key ?? 0));
    this.length -= entries.length;
    this.commands.splice(0, entries.filter(({ item }) => isCommand(item)).length);
  }
}
