import { Column } from '../../base/bytes';
import type { Reduction } from '../../base/reduction';
import { createFormat } from '../formats/create-format';
import type { KeyEncoder } from '../keys/key-encoder';
import type { Batch } from './batch';
import { Combiner } from './combiner';
import { areEqual, hashOf } from './compare';

const EMPTY = -1;
/** So that no input can be made to collide. The result does not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

/**
 * Makes one record of each set of repeats: the first or the last, or the first with their number. Applying it to some of a
 * key's records first changes nothing, so it is Hadoop's combiner too: every sort ends with it, and the last one sees all
 * that is left of a key.
 */
export class Reducer {
  private readonly spellings: ((records: Column) => Column)[];
  private slots = new Int32Array(0);
  private readonly combiner: Combiner;

  /** `encoder` is `untied` and, unless repeats are counted, `flagged`. */
  constructor(
    private readonly encoder: KeyEncoder,
    private readonly repeats: NonNullable<Reduction['repeats']> = 'first',
  ) {
    this.combiner = new Combiner(repeats);
    const { reading } = encoder;
    const format = createFormat(reading);
    const guessed = reading.keys.filter(({ guessed, type }) => guessed && type !== 'text');
    if (reading.keyless) {
      this.spellings = encoder.recordIsKey || encoder.untied ? [] : [(records) => records];
      return;
    }
    this.spellings = guessed.map(({ field }) => {
      const [locate, values] = [format.locator(field), new Column()];
      return (records) => (locate(records, values), values);
    });
  }

  /** What repeats have in common besides their keys: the whole record if no key was given, else the text of guessed keys. */
  spellingsOf({ records }: Batch): Column[] {
    return this.spellings.map((spell) => spell(records));
  }

  /** Takes the repeats out of a batch that is not sorted yet, where there are enough of them to make its sort shorter. */
  combine(batch: Batch): void {
    const { encoder } = this;
    this.combiner.combine(batch, () => {
      const { start, end, bytes } = batch.keys;
      const spellings = this.spellingsOf(batch);
      if (spellings.length === 0 && !encoder.spares) return undefined;
      return (earlier, later) =>
        !encoder.isSpared(bytes.view, start[later], end[later]) && areAllEqual(spellings, earlier, later);
    });
  }

  /** Leaves in a sorted `order` one of each set of repeats. */
  reduce(batch: Batch, order: Int32Array): Int32Array {
    const { start, end, bytes } = batch.keys;
    let spellings: Column[] | undefined;
    let kept = 0;
    for (let from = 0, to; from < order.length; from = to) {
      const first = order[from];
      to = endOfTie(batch.keys, order, from);
      if (to - from === 1 || this.encoder.isSpared(bytes.view, start[first], end[first])) {
        for (let i = from; i < to; i++) order[kept++] = order[i];
      } else {
        kept = this.keepDistinct(batch, (spellings ??= this.spellingsOf(batch)), order, from, to, kept);
      }
    }
    return order.subarray(0, kept);
  }

  /** Of the records from `from` up to `to`, moves those that differ in some column to `kept` and on. Returns where they end. */
  private keepDistinct(
    batch: Batch,
    columns: Column[],
    order: Int32Array,
    from: number,
    to: number,
    kept: number,
  ): number {
    const { counts } = batch;
    const shift = Math.clz32(to - from) - 1;
    const mask = -1 >>> shift;
    if (this.slots.length <= mask) this.slots = new Int32Array(mask + 1);
    const { slots } = this;
    const firstKept = kept;
    for (let slot = 0; slot <= mask; slot++) slots[slot] = EMPTY;
    if (this.repeats === 'last') order.subarray(from, to).reverse();
    for (let i = from; i < to; i++) {
      const id = order[i];
      let slot = hashAll(columns, id) >>> shift;
      while (slots[slot] !== EMPTY && !areAllEqual(columns, slots[slot], id)) slot = (slot + 1) & mask;
      if (slots[slot] === EMPTY) slots[slot] = order[kept++] = id;
      else if (counts) counts[slots[slot]] += counts[id];
    }
    if (this.repeats === 'last') order.subarray(firstKept, kept).reverse();
    return kept;
  }
}

/** Where the records end, in a sorted `order`, that have the key of the one at `from`. */
export function endOfTie({ start, end, bytes: { view } }: Column, order: Int32Array, from: number): number {
  const model = order[from];
  let to = from + 1;
  while (to < order.length && areEqual(view, start[model], end[model], start[order[to]], end[order[to]])) to++;
  return to;
}

function hashAll(columns: Column[], id: number): number {
  let hash = SEED;
  for (let i = 0; i < columns.length; i++) {
    const { bytes, start, end } = columns[i];
    hash = hashOf(bytes.view, start[id], end[id], hash ^ (end[id] - start[id]));
  }
  return hash;
}

function areAllEqual(columns: Column[], a: number, b: number): boolean {
  for (let i = 0; i < columns.length; i++) {
    const { bytes, start, end } = columns[i];
    if (!areEqual(bytes.view, start[a], end[a], start[b], end[b])) return false;
  }
  return true;
}
