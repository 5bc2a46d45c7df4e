import path from 'node:path';
import * as z from 'zod/mini';
import { type Input, type JobOptions, parseOptions } from '../../../engine';
import type { Origins } from '../../settings';
import * as storage from '../../storage';

/** What it takes to run a job, or to run it again. */
export interface JobRequest {
  title: string;
  inputs: Input[];
  options: JobOptions;
  origins?: Origins;
  /** The versions that the input files had when the job began. */
  versions?: string[];
  /** The URIs of the documents, files and folders that the user chose. */
  sources: string[];
  /** Only a part of the source was sorted. */
  isSelection?: boolean;
  /** Which untitled documents the sources meant. */
  untitledIds?: string[];
  open: 'whole' | 'first';
}

const entrySchema = z.object({
  version: z.literal(1),
  title: z.string(),
  createdAt: z.number(),
  detail: z.string(),
  /** What the job takes up in our storage. */
  bytes: z.number(),
  /** Set for an output folder that the user opened. It is theirs: we keep only its path. */
  folder: z.optional(z.string()),
});

export type Entry = z.infer<typeof entrySchema> & { id: string };

const ENTRY_FILE = 'entry.json';
const REQUEST_FILE = 'request.json';
const MAX_ENTRIES = 100;

/** When it began, the process that began it, and a random part. Ids sort by age. */
const ID = /^\d{13}-\d+-[0-9a-f]{8}$/;

/**
 * The jobs kept in the extension's storage, a folder each. Windows share it without a lock: a folder's name says which
 * process made it, and its entry file, written last and removed first, says that it is complete.
 */
export class History {
  constructor(private readonly root: string) {}

  /** A path inside a job's folder. */
  pathOf(id: string, ...names: string[]): string {
    if (!ID.test(id)) throw new Error('That is not a job.');
    return path.join(this.root, id, ...names);
  }

  outputOf(entry: Pick<Entry, 'id' | 'folder'>): string {
    return entry.folder ?? this.pathOf(entry.id, 'output');
  }

  /** Makes the folder of a new job. Follow it with `finish` or `remove`. */
  async begin(): Promise<string> {
    const id = `${Date.now()}-${storage.OWNER}-${crypto.randomUUID().slice(0, 8)}`;
    await storage.makeFolder(this.pathOf(id));
    return id;
  }

  async finish(id: string, about: Pick<Entry, 'title' | 'detail' | 'folder'>, request?: JobRequest): Promise<Entry> {
    if (request) await storage.writeText(this.pathOf(id, REQUEST_FILE), JSON.stringify(request));
    return this.write({ ...about, id, version: 1, createdAt: Date.now(), bytes: 0 });
  }

  /** Stores an entry with the present size of its folder. */
  async write({ id, ...about }: Entry): Promise<Entry> {
    const stored = { ...about, bytes: await storage.sizeOfFolder(this.pathOf(id)) };
    const staged = this.pathOf(id, `${ENTRY_FILE}.${storage.OWNER}`);
    await storage.writeText(staged, JSON.stringify(stored));
    await storage.rename(staged, this.pathOf(id, ENTRY_FILE));
    return { ...stored, id };
  }

  /** Undefined if the job is unfinished, gone, damaged, or written by another version. */
  async entry(id: string): Promise<Entry | undefined> {
    try {
      return { ...entrySchema.parse(JSON.parse(await storage.readText(this.pathOf(id, ENTRY_FILE)))), id };
    } catch {
      return undefined;
    }
  }

  async request(id: string): Promise<JobRequest> {
    const request = JSON.parse(await storage.readText(this.pathOf(id, REQUEST_FILE))) as JobRequest;
    // In requests of the first release, only the title tells.
    const { isSelection = request.open === 'whole' && request.title.startsWith('Selection in ') } = request;
    return { ...request, isSelection, options: parseOptions(request.options) };
  }

  /** Newest first. */
  async list(): Promise<Entry[]> {
    const entries = await Promise.all((await this.ids()).map((id) => this.entry(id)));
    return entries.filter((entry) => entry !== undefined).sort((a, b) => b.createdAt - a.createdAt);
  }

  async remove(id: string): Promise<void> {
    await storage.remove(this.pathOf(id, ENTRY_FILE));
    await storage.remove(this.pathOf(id));
  }

  /** Removes the oldest jobs until the rest fit, and what dead processes left. The newest job and `spared` stay. */
  async trim(limitBytes: number, spared?: string): Promise<void> {
    let bytes = 0;
    for (const [age, entry] of (await this.list()).entries()) {
      bytes += entry.bytes;
      if (age > 0 && entry.id !== spared && (bytes > limitBytes || age >= MAX_ENTRIES)) await this.remove(entry.id);
    }
    for (const id of await this.ids()) if (!isOwnerAlive(id) && !(await this.isFinished(id))) await this.remove(id);
  }

  /** Removes every job but those that are running, in any window. */
  async clear(): Promise<void> {
    for (const id of await this.ids()) if (!isOwnerAlive(id) || (await this.isFinished(id))) await this.remove(id);
  }

  private async isFinished(id: string): Promise<boolean> {
    return (await storage.sizeOfFile(this.pathOf(id, ENTRY_FILE))) !== undefined;
  }

  private async ids(): Promise<string[]> {
    await storage.makeFolder(this.root);
    return (await storage.namesIn(this.root)).filter((name) => ID.test(name));
  }
}

function isOwnerAlive(id: string): boolean {
  const [beganAt, owner] = id.split('-').map(Number);
  return storage.isAtWork(owner, beganAt);
}
