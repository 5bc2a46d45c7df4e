import { encodeUtf8 } from '../base/bytes';
import { SKIPPED_FILE } from '../base/file-names';
import type { InputSchema } from '../base/input-schema';
import type { KeyText } from '../base/key';
import type { PartReport, Report } from '../base/report';
import { firstNot } from '../base/search';
import { loadEncoder } from '../input/sources/encoding';
import { separatorOf } from '../records/formats/create-format';
import { KeyEncoder } from '../records/keys/key-encoder';
import { Folder, type Listing } from './folder';
import { PartReader } from './part-reader';
import { encodeFound } from './spelled-keys';

export interface PartView extends Pick<PartReport, 'name' | 'bytes' | 'firstKey' | 'lastKey'> {
  /** Absent for a part that no report counts and that is not text. */
  records?: number;
  /** `absent`: only the report knows it, as on a cluster. `binary`: compressed or columnar. */
  content: 'text' | 'binary' | 'absent';
  holdsHotKey?: boolean;
}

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
  readonly encoder: KeyEncoder;
  private readonly readers = new Map<string, PartReader>();

  constructor(
    listing: Listing,
    readonly contents: Contents,
  ) {
    super(listing);
    this.encoder = new KeyEncoder(contents.reading);
  }

  get reading(): InputSchema {
    return this.contents.reading;
  }

  reader(name: string): PartReader {
    const reader = this.readers.get(name) ?? new PartReader(this, name, this.reading);
    this.readers.set(name, reader);
    return reader;
  }

  /** The first record whose key is at or after a typed one. */
  async find(key: KeyText): Promise<Found | undefined> {
    const { encoder } = this;
    const { parts, totallyOrdered } = this.contents;
    const wanted = encoder.encodeText(key);
    const filled = parts.flatMap(({ lastKey }, part) => (lastKey === null ? [] : [{ part, lastKey }]));
    const endsBefore = (i: number): boolean => encoder.compare(encodeFound(encoder, filled[i].lastKey), wanted) < 0;
    // Parts that overlap must all be searched.
    const first = totallyOrdered ? firstNot(filled.length, endsBefore) : 0;
    const candidates = totallyOrdered ? filled.slice(first, first + 1) : filled.filter((_, i) => !endsBefore(i));

    let best: (Found & { key: Uint8Array }) | undefined;
    for (const { part } of candidates) {
      const reader = this.reader(parts[part].name);
      const record = await reader.search((bytes) => encoder.compare(encoder.keyOf(bytes), wanted) < 0);
      const next = (await reader.records(record, 1)).map((bytes) => encoder.keyOf(bytes)).at(0);
      if (!next || (best && encoder.compare(best.key, next) <= 0)) continue;
      best = { part, record, exact: encoder.compare(next, wanted) === 0, key: next };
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

/** The parts as the one file that the job would have written: the byte order mark, preamble and trailer come once. */
export async function* joinedText(folder: OutputFolder): AsyncGenerator<Uint8Array> {
  const { reading } = folder;
  const separator = encodeUtf8(separatorOf(reading));
  const between = (await loadEncoder(reading, folder.listing.platform))?.(separator) ?? separator;
  const files: { name: string; start: number; end: number }[] = [];
  for (const name of folder.recordFiles()) {
    const reader = folder.reader(name);
    files.push({ name, start: await reader.bodyOffset(), end: await reader.trailerOffset() });
  }
  const filled = files.filter(({ start, end }) => start < end);
  for (const [index, { name, start, end }] of (filled.length > 0 ? filled : files.slice(0, 1)).entries()) {
    if (index > 0) yield between;
    yield* folder.read(name, index === 0 ? 0 : start, index + 1 < filled.length ? end : undefined);
  }
}
