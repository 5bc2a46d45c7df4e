import { Bytes, sharedMemoryOf } from '../bytes';
import type { Keyer } from '../keys/keyer';
import { addToChunk } from '../merge/chunk';
import type { PageShape } from '../merge/page';
import type { Stores } from '../merge/stores';
import { CACHE_SIZED_BYTES } from '../settings';
import { Batch } from '../sort/batch';
import { PackedBatch } from '../sort/packed';
import { Reducer } from '../sort/reducer';
import type { Outlet, Setup, Sorted } from './task';

/** More than a default split or slice takes. What is not touched costs nothing. */
const USUAL_BYTES = 8 * CACHE_SIZED_BYTES;
const USUAL_RECORDS = 2 ** 19;

/** The buffers that one thread does all its tasks in. */
export class Workbench {
  readonly batch = new Batch();
  readonly packed?: PackedBatch;
  readonly reducer?: Reducer;
  /** The page or text that a task makes. */
  readonly out = new Bytes();

  constructor(
    readonly stores: Stores,
    { packing, rehearses, unique }: Setup,
    keyer: Keyer,
  ) {
    this.reducer = unique ? new Reducer(keyer) : undefined;
    this.packed = packing && new PackedBatch(packing);
    if (!rehearses) return;
    // Loops that are bound to a buffer are fastest if it never has to grow.
    this.out.reserve(USUAL_BYTES);
    for (const column of [this.batch.records, this.batch.encodedKeys]) {
      column.reserve(USUAL_RECORDS);
      column.bytes.reserve(USUAL_BYTES);
    }
  }

  /** Has `write` make a page, and puts it where the coordinating thread can reach it. */
  deliver({ chunk, slot, length = 0 }: Outlet, write: (out: Bytes) => PageShape): Sorted {
    const target = new Bytes(slot);
    // A huge record has grown its slot already, and need not grow `out` as well.
    if (length > USUAL_BYTES) return { page: write(target), slot: sharedMemoryOf(target) };
    const page = write(this.out);
    const { buffer } = this.out;
    const position = chunk === undefined ? undefined : addToChunk(this.stores.memory[chunk]!, buffer, page.size);
    if (position !== undefined) return { page, chunk, position, slot };
    target.append(buffer, 0, page.size);
    return { page, slot: sharedMemoryOf(target) };
  }
}
