import { Bytes, copyBytes } from '../bytes';
import type { Disk, OpenFile } from '../disk';
import { readFully } from '../disk-io';
import { SortError } from '../errors';
import type { Page } from './page';

/** Where pages live, in a form that can be sent to a worker. */
export type Store = SharedArrayBuffer | OpenFile;

/** One thread's access to the job's memory chunks and scratch files, by id. */
export class Stores {
  readonly memory: (Bytes | undefined)[] = [];
  private readonly files: OpenFile[] = [];

  constructor(private readonly disk: Disk) {}

  set(id: number, store: Store): void {
    if (store instanceof SharedArrayBuffer) this.memory[id] = new Bytes(store);
    else this.files[id] = store;
  }

  copy(store: number, position: number, length: number, target: Buffer, at: number): void {
    const memory = this.memory[store];
    if (memory) return copyBytes(memory.buffer, position, position + length, target, at);
    const file = this.files[store];
    if (readFully(this.disk, file, target, at, length, position) < length) {
      throw new SortError('disk', `A temporary file in ${file.name} was cut short.`, { option: 'tempDir' });
    }
  }

  append(store: number, position: number, length: number, to: Bytes): void {
    to.reserve(length);
    this.copy(store, position, length, to.buffer, to.length);
    to.length += length;
  }
}

/** Shows small stretches of pages: memory directly, and files through a cache of the last read. */
export class PageWindow {
  /** Holds the stretch that `open` was last asked for. */
  view: DataView;
  private cache = new Bytes();
  private store = -1;
  private position = 0;

  /** `margin` bytes are read on either side, since the next probe of a search is likely to land near. */
  constructor(
    private readonly stores: Stores,
    private readonly margin: number,
  ) {
    this.view = this.cache.view;
  }

  /** Leaves what `view` shows to whoever holds it, and reads into a new cache from here on. */
  release(): void {
    this.cache = new Bytes();
  }

  /** Returns where the stretch starts in `view`. */
  open(page: Page, position: number, length: number): number {
    const memory = this.stores.memory[page.store];
    if (memory) {
      this.view = memory.view;
      return position;
    }
    const { cache } = this;
    if (page.store !== this.store || position < this.position || position + length > this.position + cache.length) {
      this.store = page.store;
      this.position = Math.max(page.position, position - this.margin);
      const end = Math.min(page.position + page.size, position + length + this.margin);
      cache.length = 0;
      this.stores.append(page.store, this.position, end - this.position, cache);
    }
    this.view = cache.view;
    return position - this.position;
  }
}
