import type { PartView } from '../../protocol';
import { Keyer } from '../keys/keyer';
import { SKIPPED_FILE } from '../output/names';
import type { KeyText, Reading } from '../reading';
import type { Report } from '../report';
import { firstNot } from './bisect';
import { Folder, type Listing } from './folder';
import { PartReader } from './part-reader';
import { encodeFound } from './spelled-keys';

/** A record of the output. */
export interface Found {
  part: number;
  record: number;
  exact: boolean;
}

/** What is known of a folder of parts, from its report or from a survey. */
export interface Contents extends Pick<Report, 'summary' | 'reading' | 'overlap'> {
  parts: PartView[];
  totallyOrdered?: boolean;
  report?: Report;
  files: Listing['files'];
}

/** Reads a folder of parts without ever holding one. */
export class OutputFolder extends Folder {
  readonly keyer: Keyer;
  private readonly readers = new Map<string, PartReader>();

  constructor(
    listing: Listing,
    readonly contents: Contents,
  ) {
    super(listing);
    this.keyer = new Keyer(contents.reading);
  }

  get reading(): Reading {
    return this.contents.reading;
  }

  reader(name: string): PartReader {
    const reader = this.readers.get(name) ?? new PartReader(this, name, this.reading);
    this.readers.set(name, reader);
    return reader;
  }

  /** The first record whose key is at or after a typed one. */
  async find(key: KeyText): Promise<Found | undefined> {
    const { keyer } = this;
    const { parts, totallyOrdered } = this.contents;
    const wanted = keyer.encodeText(key);
    const filled = parts.flatMap(({ lastKey }, part) => (lastKey === null ? [] : [{ part, lastKey }]));
    const endsBefore = (i: number): boolean => keyer.compare(encodeFound(keyer, filled[i].lastKey), wanted) < 0;
    // Parts that overlap must all be searched.
    const first = totallyOrdered ? firstNot(filled.length, endsBefore) : 0;
    const candidates = totallyOrdered ? filled.slice(first, first + 1) : filled.filter((_, i) => !endsBefore(i));

    let best: (Found & { key: Uint8Array }) | undefined;
    for (const { part } of candidates) {
      const reader = this.reader(parts[part].name);
      const record = await reader.search((bytes) => keyer.compare(keyer.keyOf(bytes), wanted) < 0);
      const next = (await reader.records(record, 1)).map((bytes) => keyer.keyOf(bytes)).at(0);
      if (!next || (best && keyer.compare(best.key, next) <= 0)) continue;
      best = { part, record, exact: keyer.compare(next, wanted) === 0, key: next };
      if (best.exact) break;
    }
    return best && { part: best.part, record: best.record, exact: best.exact };
  }

  /** The files that hold the records. In one text, the words that are not numbers follow the numbers. */
  recordFiles(): string[] {
    const { parts, files } = this.contents;
    const names = parts.map(({ name }) => name);
    return this.reading.format === 'numbers' && files.has(SKIPPED_FILE) ? [...names, SKIPPED_FILE] : names;
  }
}
