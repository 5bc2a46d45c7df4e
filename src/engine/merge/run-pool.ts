import { Bytes } from '../bytes';
import type { Journal } from '../journal';
import type { Crew } from '../tasks/crew';
import type { Sorted } from '../tasks/task';
import { addToChunk, emptyChunk, newChunk, roomIn } from './chunk';
import type { Merger } from './merger';
import { locate } from './page';
import { Run, wholeRun } from './run';
import type { Scratch } from './scratch';

const MAX_CHUNK_BYTES = 256 * 2 ** 20;
/** Few pages are this many times the size of their split. One that is may overrun the budget until the offers end. */
const AMPLE_GROWTH = 4;
const LEAST_OFFER_BYTES = 2 ** 16;

interface Chunk {
  store: number;
  bytes: Bytes;
}

/**
 * A job's sorted runs, in memory up to the budget and spilled beyond it. Memory is a list of shared chunks that are
 * filled again after each spill, because a dropped `SharedArrayBuffer` is freed far too late.
 */
export class RunPool {
  /** In input order, as are those on disk, which all come before them. */
  inMemory: Run[] = [];
  onDisk: Run[] = [];
  private records = 0;
  private readonly chunks: Chunk[] = [];
  private heldBytes = 0;
  private expectedBytes = 0;
  private offers = 0;
  private chunkBytes = 0;
  private spills = 0;

  constructor(
    private readonly budgetBytes: number,
    private readonly tools: { crew: Crew; merger: Merger; scratch: Scratch; journal: Journal },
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
  async add({ page, chunk, position, slot }: Sorted): Promise<void> {
    if (page.count === 0) return;
    if (this.heldBytes + page.size > this.budgetBytes && this.offers === 0) await this.spill();
    // Another thread may take the room first.
    while (chunk === undefined || position === undefined) {
      const { store, bytes } = this.chunkWithRoom(page.size);
      chunk = store;
      position = addToChunk(bytes, new Uint8Array(slot), page.size);
    }
    this.inMemory.push(new Run([locate(page, chunk, position)], this.records));
    this.heldBytes += page.size;
    this.records += page.count;
  }

  /** Merges the runs in memory into one on disk. */
  async spill(): Promise<void> {
    const { merger, scratch, journal } = this.tools;
    const { inMemory } = this;
    if (inMemory.length === 0) return;
    journal.log('Spilling map output');
    journal.logSinglePass(inMemory.length, this.heldBytes);
    this.onDisk.push(await merger.toRun(inMemory.map(wholeRun), scratch));
    journal.log(`Finished spill ${this.spills++}`);
    this.freeMemory();
  }

  /** Takes one run on disk in place of all. */
  replace(run: Run): void {
    this.onDisk = [run];
    this.freeMemory();
  }

  private freeMemory(): void {
    this.inMemory = [];
    this.heldBytes = 0;
    for (const { bytes } of this.chunks) emptyChunk(bytes);
  }

  private chunkWithRoom(size: number): Chunk {
    const roomy = this.chunks.find(({ bytes }) => roomIn(bytes) >= size);
    if (roomy) return roomy;
    const wanted = Math.min(Math.max(this.chunkBytes, 16 * size), MAX_CHUNK_BYTES, this.budgetBytes - this.chunkBytes);
    // Some room to spare, so that pages of slightly different sizes do not each need a chunk of their own.
    const memory = newChunk(Math.max(wanted, size + (size >> 2)));
    this.chunkBytes += memory.byteLength;
    const chunk = { store: this.tools.crew.share(memory), bytes: new Bytes(memory) };
    this.chunks.push(chunk);
    return chunk;
  }
}
