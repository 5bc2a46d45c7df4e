import { sum } from 'd3-array';
import { Bytes, copyBytes, SLACK } from '../base/bytes';
import { locate, type PageShape } from './page';
import { Run } from './run';
import type { Store } from './stores';

const MAX_CHUNK_BYTES = 256 * 2 ** 20;
/** Few pages are this many times the size of their split. One that is may overrun the budget until the offers end. */
const AMPLE_GROWTH = 4;
const LEAST_OFFER_BYTES = 2 ** 16;
/** A chunk is memory that any thread may add a page to. It starts with a count of the bytes that are taken. */
const CHUNK_HEAD_BYTES = 8;
/** The pages that are still to come may be somewhat larger than those so far. */
const FORECAST_MARGIN = 1.1;
/** It is not worth keeping fewer runs out of a spill. */
const LEAST_SPARED_RUNS = 16;

/** A page on its way to the pool: at `position` in a chunk, or without one in its split's slot. */
export interface LoosePage {
  shape: PageShape;
  chunk?: number;
  position: number;
}

/** Gives out memory that every thread knows by an id. */
export interface SharedMemory {
  newMemory(bytes: number): ArrayBufferLike;
  share(store: Store): number;
}

interface Chunk {
  store: number;
  bytes: Bytes;
}

/**
 * A job's sorted runs, in memory up to the budget and spilled beyond it. Memory is a list of chunks that are filled again
 * after each spill, because shared memory that is dropped is freed far too late.
 */
export class RunPool {
  /** In input order, as are those on disk, which all come before them. */
  inMemory: Run[] = [];
  onDisk: Run[] = [];
  private records = 0;
  private readonly chunks: Chunk[] = [];
  private addedBytes = 0;
  private heldBytes = 0;
  private expectedBytes = 0;
  private offers = 0;

  /** `spill` merges runs in memory into one on disk. `progress` has the share of the input whose pages have come. */
  constructor(
    private readonly budgetBytes: number,
    private readonly memory: SharedMemory,
    private readonly spill: (runs: Run[]) => Promise<Run>,
    private readonly progress: { readonly done?: number },
  ) {}

  get runs(): Run[] {
    return [...this.onDisk, ...this.inMemory];
  }

  /**
   * Notes a split that is being sorted, until `end`, and offers a chunk to leave its page in, which saves a copy. No spill can
   * run while an offer stands, so there is none unless all the pages that are on their way should fit the budget.
   */
  expect(splitBytes: number): { chunk?: number; end(): void } {
    const ample = AMPLE_GROWTH * splitBytes;
    this.expectedBytes += ample;
    const offered = splitBytes >= LEAST_OFFER_BYTES && this.heldBytes + this.expectedBytes <= this.budgetBytes;
    if (offered) this.offers++;
    return {
      chunk: offered ? this.chunkWithRoom(ample).store : undefined,
      end: () => {
        this.expectedBytes -= ample;
        if (offered) this.offers--;
      },
    };
  }

  /** Takes a page as the next run. One run is always held, however small the budget. */
  async add({ shape, chunk, position }: LoosePage, slot: ArrayBufferLike): Promise<void> {
    if (shape.count === 0) return;
    if (this.heldBytes + shape.size > this.budgetBytes && this.offers === 0 && this.inMemory.length > 0) {
      const count = this.countToSpill(shape.size);
      this.replace([...this.onDisk, await this.spill(this.inMemory.slice(0, count))], this.inMemory.slice(count));
    }
    let page = chunk === undefined ? undefined : locate(shape, chunk, position);
    // Another thread may take the room first.
    while (!page) {
      const { store, bytes } = this.chunkWithRoom(shape.size);
      const at = addToChunk(bytes, new Uint8Array(slot, position, shape.size));
      if (at !== undefined) page = locate(shape, store, at);
    }
    this.inMemory.push(new Run([page], this.records));
    this.heldBytes += shape.size;
    this.addedBytes += shape.size;
    this.records += shape.count;
  }

  /** Takes runs on disk in place of all that it has, apart from those that stay `inMemory`. */
  replace(onDisk: Run[], inMemory: Run[] = []): void {
    const inUse = new Set(inMemory.map(storeOf));
    this.onDisk = onDisk;
    this.inMemory = inMemory;
    for (const { store, bytes } of this.chunks) if (!inUse.has(store)) Atomics.store(takenOf(bytes), 0, 0);
    this.heldBytes = sum(this.chunks, ({ bytes }) => Atomics.load(takenOf(bytes), 0));
  }

  /** All the runs, or near the input's end just the oldest: those whose chunks make room for the rest of it. */
  private countToSpill(pageBytes: number): number {
    const { inMemory, chunks } = this;
    const done = Math.min(this.progress.done ?? 0, 1);
    const wanted = pageBytes + FORECAST_MARGIN * this.addedBytes * (1 / done - 1);
    const freed = new Set<number>();
    let room = this.budgetBytes - this.heldBytes;
    for (const store of new Set(inMemory.map(storeOf))) {
      if (room >= wanted) break;
      freed.add(store);
      room += Atomics.load(takenOf(chunks.find((chunk) => chunk.store === store)!.bytes), 0);
    }
    const count = inMemory.findLastIndex((run) => freed.has(storeOf(run))) + 1;
    return inMemory.length - count < LEAST_SPARED_RUNS ? inMemory.length : count;
  }

  private chunkWithRoom(size: number): Chunk {
    const roomy = this.chunks.find(({ bytes }) => roomIn(bytes) >= size);
    if (roomy) return roomy;
    const chunkBytes = sum(this.chunks, ({ bytes }) => bytes.buffer.length);
    const wanted = Math.min(Math.max(chunkBytes, 16 * size), MAX_CHUNK_BYTES, this.budgetBytes - chunkBytes);
    // Some room to spare, so that pages of slightly different sizes do not each need a chunk of their own.
    const memory = this.memory.newMemory(CHUNK_HEAD_BYTES + Math.max(wanted, size + (size >> 2)) + SLACK);
    const chunk = { store: this.memory.share(memory), bytes: new Bytes(memory) };
    this.chunks.push(chunk);
    return chunk;
  }
}

/** A run in memory is one page. */
function storeOf({ pages }: Run): number {
  return pages[0].store;
}

/** Copies a page in, and returns its position. Undefined if there is no room. */
export function addToChunk(chunk: Bytes, page: Uint8Array): number | undefined {
  const taken = takenOf(chunk);
  for (;;) {
    const before = Atomics.load(taken, 0);
    if (page.length > roomIn(chunk)) return undefined;
    if (Atomics.compareExchange(taken, 0, before, before + page.length) !== before) continue;
    copyBytes(page, 0, page.length, chunk.buffer, CHUNK_HEAD_BYTES + before);
    return CHUNK_HEAD_BYTES + before;
  }
}

function roomIn(chunk: Bytes): number {
  return chunk.buffer.length - CHUNK_HEAD_BYTES - SLACK - Atomics.load(takenOf(chunk), 0);
}

function takenOf({ buffer }: Bytes): Int32Array {
  return new Int32Array(buffer.buffer, 0, 1);
}
