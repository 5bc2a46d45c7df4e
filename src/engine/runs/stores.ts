import { Bytes, copyBytes } from '../base/bytes';
import { SortError } from '../base/errors';
import type { Files, OpenFile } from '../platform/files';
import type { Page } from './page';

/** Where pages live, in a form that can be sent to a worker. */
export type Store = ArrayBufferLike | OpenFile;

/** One thread's access to the job's memory chunks and scratch files, by id. */
export class Stores {
  readonly memory: (Bytes | undefined)[] = [];
  private readonly scratch: OpenFile[] = [];

  constructor(private readonly files: Files) {}

  set(id: number, store: Store): void {
    if ('fd' in store) this.scratch[id] = store;
    else this.memory[id] = new Bytes(store);
  }

  copy(store: number, position: number, length: number, target: Uint8Array, at: number): void {
    const memory = this.memory[store];
    if (memory) return copyBytes(memory.buffer, position, position + length, target, at);
    const file = this.scratch[store];
    if (this.files.read(file, target, at, length, position) < length) {
      throw new SortError('disk', `A temporary file in ${file.name} was cut short.`, { option: 'tempDir' });
    }
  }

  append(store: number, position: number, length: number, to: Bytes): void {
    to.reserve(length);
    this.copy(store, position, length, to.buffer, to.length);
    // Positions in a file are doubles, and a length that was one would slow every loop that takes a buffer's length.
    to.length += length | 0;
  }
}

/** So many bytes are read on either side, since the next probe of a search is likely to land near. */
const MARGIN_BYTES = 2048;

/** Shows small stretches of pages: memory directly, and files through a cache of the last read. */
export class PageWindow {
  /** Holds the stretch that `open` was last asked for. */
  view: DataView;
  private cache = new Bytes();
  private store = -1;
  private position = 0;

  constructor(private readonly stores: Stores) {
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
      return position | 0;
    }
    const { cache } = this;
    if (page.store !== this.store || position < this.position || position + length > this.position + cache.length) {
      this.store = page.store;
      this.position = Math.max(page.position, position - MARGIN_BYTES);
      const end = Math.min(page.position + page.size, position + length + MARGIN_BYTES);
      cache.length = 0;
      this.stores.append(page.store, this.position, end - this.position, cache);
    }
    this.view = cache.view;
    return (position - this.position) | 0;
  }
}
