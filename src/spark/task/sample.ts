import { sum } from 'd3-array';
import { skipsUnreadable } from '../../engine/stages';
import type { BlockNote, SampleNote } from '../notes';
import { fileOf, isGzipName, type Plan } from '../plan';
import { noteLine } from '../wire';
import type { BlockConsumer } from './scanner';

/** With 400 keys to a part, its size has a standard error of 5%. */
const KEYS_PER_PART = 400;
const MIN_KEYS = 20_000;
/** Long records make a smaller sample, so that it fits Spark's driver. */
const MAX_SAMPLE_BYTES = 64 * 2 ** 20;

const TICKETS = 2 ** 32;

/** Draws from each block the records with the lowest tickets: up to twice its share of the sample. */
export function sampler(plan: Plan, write: (line: string) => void): BlockConsumer {
  const wanted = Math.max(MIN_KEYS, KEYS_PER_PART * plan.parts);
  const totalBytes = sum(plan.files, ({ bytes }) => bytes);
  const skips = skipsUnreadable(plan.reading);
  let drawn: { ticket: number; record: Buffer }[] = [];
  let drawnBytes = 0;
  let limit = TICKETS;

  function thin(): void {
    drawn.sort((a, b) => a.ticket - b.ticket);
    limit = drawn.splice(drawn.length >> 1)[0].ticket;
    drawnBytes = sum(drawn, ({ record }) => record.length);
  }

  return {
    records({ records, unreadable }, note) {
      const share = storedBytes(plan, note) / totalBytes;
      const [mostKeys, mostBytes] = [2 * Math.ceil(wanted * share), MAX_SAMPLE_BYTES * share];
      for (let i = 0, skipped = 0; i < records.count; i++) {
        if (skips && skipped < unreadable.length && unreadable[skipped] === i) {
          skipped++;
          continue;
        }
        const ticket = mix(mix(note.block + 1) + note.records + i);
        if (ticket >= limit) continue;
        drawn.push({ ticket, record: Buffer.from(records.at(i)) });
        drawnBytes += records.end[i] - records.start[i];
        if (drawn.length > mostKeys || (drawnBytes > mostBytes && drawn.length > 1)) thin();
      }
    },
    end({ block, records, unreadable }) {
      const note: SampleNote = {
        block,
        records: skips ? records - unreadable : records,
        drawn: drawn.map(({ record }) => record.toString('base64')),
      };
      write(noteLine(note));
      [drawn, drawnBytes, limit] = [[], 0, TICKETS];
    },
  };
}

function storedBytes(plan: Plan, { block }: BlockNote): number {
  const { name, bytes, firstBlock } = plan.files[fileOf(plan, block)];
  return isGzipName(name) ? bytes : Math.min(plan.splitBytes, bytes - (block - firstBlock) * plan.splitBytes);
}

/** MurmurHash3's finalizer. A ticket depends only on a record's place, so a task that runs again draws the same. */
function mix(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
