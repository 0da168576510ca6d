// What outlives the browser: the queue for the agent, and a few facts. It is in IndexedDB because
// content scripts can read and write `storage.local`, and because appending there costs the same
// however long the queue is.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { ActivityEvent, Settings } from "../shared/api";
import { Bodies } from "./bodies";

/** A change of settings. It waits in the same queue as events, so the agent sees both in order. */
export type Command =
  | { method: "pause" | "resume"; params: { time: number } }
  | { method: "sites.block" | "sites.unblock"; params: { site: string } };

/** A page's text, or its PDF in base64. */
export interface TextParcel {
  parcel: "text" | "pdf";
  id: string;
  visit: string;
  time: number;
  tab: number;
  /** The address and the time of the visit, by which a deletion finds this. */
  url: string;
  visited: number;
  bytes: number;
}

/**
 * What is large or must not linger has its body in a file, named by its id. The body of a change of history
 * is its parameters, in JSON.
 */
export type Parcel = TextParcel | { parcel: "history.deleted" | "history.cleared"; id: string };

export type Item = ActivityEvent | Command | Parcel;

export interface Facts {
  /** This browser's id at the agent. It is drawn at the first consent. */
  browser?: string;
  /** The version of the first-run page that the user agreed to. */
  terms?: number;
  /** The agent's settings, as last heard. */
  settings?: Settings;
  /** The files of the removals from the browser's history that have not been followed yet. */
  removals?: string[];
}

interface Schema extends DBSchema {
  queue: { key: number; value: Item; indexes: { commands: string; parcels: string } };
  facts: { key: "facts"; value: Facts };
}

/** Weeks of browsing. Past this, new events are dropped rather than fill the disk. */
export const QUEUE_CAPACITY = 200_000;
/** Text gives way long before events do: at this many bytes of it, or with the queue half full. */
export const TEXT_CAPACITY = 128 << 20;

export const isCommand = (item: Item): item is Command => "method" in item;
export const isParcel = (item: Item): item is Parcel => "parcel" in item;
const isText = (item: Item): item is TextParcel => isParcel(item) && "visit" in item;

export class Store {
  private constructor(
    private readonly db: IDBPDatabase<Schema>,
    readonly bodies: Bodies,
    public facts: Facts,
    /** The commands in the queue, oldest first. */
    readonly commands: Command[],
    /** The texts in the queue, by key. */
    private readonly texts: Map<number, TextParcel>,
    public length: number,
  ) {}

  static async open(): Promise<Store> {
    const db = await openDB<Schema>("waymark", 2, {
      upgrade(db, version, _, transaction) {
        if (version < 1) {
          db.createObjectStore("queue", { autoIncrement: true }).createIndex("commands", "method");
          db.createObjectStore("facts");
        }
        transaction.objectStore("queue").createIndex("parcels", "parcel");
      },
    });
    const listed = async (index: "commands" | "parcels") => {
      const [keys, items] = await Promise.all([
        db.getAllKeysFromIndex("queue", index),
        db.getAllFromIndex("queue", index),
      ]);
      return items.map((item, at) => [keys[at] as number, item] as const).sort(([a], [b]) => a - b);
    };
    const [commands, parcels, facts = {}, length] = await Promise.all([
      listed("commands"),
      listed("parcels"),
      db.get("facts", "facts"),
      db.count("queue"),
    ]);
    const texts = new Map(parcels.flatMap(([key, item]) => (isText(item) ? [[key, item] as const] : [])));
    return new Store(
      db,
      await Bodies.open(
        new Set([...parcels.map(([, item]) => (item as Parcel).id), ...(facts.removals ?? [])]),
      ),
      facts,
      commands.map(([, item]) => item as Command),
      texts,
      length,
    );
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
    const kept = this.full ? items.filter((item) => isCommand(item) || isParcel(item)) : items;
    this.commands.push(...commands);
    const transaction = this.db.transaction("queue", "readwrite");
    await Promise.all([...kept.map((item) => transaction.store.add(item)), transaction.done]);
    this.length += kept.length;
  }

  /** Stores a text in place of its visit's earlier ones. False if there is no room. */
  async appendText(text: TextParcel, body: Blob): Promise<boolean> {
    const superseded = (other: TextParcel) => other.visit === text.visit && other.id !== text.id;
    const others = [...this.texts.values()].filter((other) => !superseded(other));
    const bytes = others.reduce((sum, other) => sum + other.bytes, text.bytes);
    if (bytes > TEXT_CAPACITY || this.length >= QUEUE_CAPACITY / 2) return false;
    try {
      await this.bodies.write(text.id, body);
      this.texts.set(await this.db.add("queue", text), text);
    } catch {
      await this.bodies.remove(text.id); // The disk may be full.
      return false;
    }
    this.length++;
    await this.dropTexts(superseded);
    return true;
  }

  async dropTexts(matches: (text: TextParcel) => boolean): Promise<void> {
    const dropped = [...this.texts].filter(([, text]) => matches(text));
    for (const [key] of dropped) this.texts.delete(key);
    this.length -= dropped.length;
    await Promise.all(
      dropped.flatMap(([key, { id }]) => [this.db.delete("queue", key), this.bodies.remove(id)]),
    );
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
    for (const { item } of entries) if (isParcel(item)) await this.bodies.remove(item.id);
    // A text may have been dropped while it was on its way.
    this.length -= entries.filter(({ key, item }) => !isText(item) || this.texts.delete(key)).length;
    this.commands.splice(0, entries.filter(({ item }) => isCommand(item)).length);
  }
}
