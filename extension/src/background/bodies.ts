/**
 * The bodies of queued parcels, as files in the extension's private file system. A removed file is gone at
 * once, whereas what is deleted from IndexedDB, even a blob, stays on the disk until the browser tidies up.
 */
export class Bodies {
  private constructor(private readonly folder: FileSystemDirectoryHandle) {}

  /** Removes all but the files `wanted`: a crash can leave one that the queue does not know. */
  static async open(wanted: Set<string>): Promise<Bodies> {
    const folder = await navigator.storage.getDirectory();
    const bodies = new Bodies(folder);
    const names: string[] = [];
    for await (const name of folder.keys()) names.push(name);
    await Promise.all(names.filter((name) => !wanted.has(name)).map((name) => bodies.remove(name)));
    return bodies;
  }

  async write(name: string, body: Blob): Promise<void> {
    const file = await this.folder.getFileHandle(name, { create: true });
    const writer = await file.createWritable();
    await writer.write(body);
    await writer.close();
  }

  async read(name: string): Promise<Blob> {
    return (await this.folder.getFileHandle(name)).getFile();
  }

  /** What cannot be removed now is removed at the next start. */
  async remove(name: string): Promise<void> {
    await this.folder.removeEntry(name).catch(() => {});
  }
}
