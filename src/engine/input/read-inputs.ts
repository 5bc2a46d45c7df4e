import { decodeUtf8 } from '../base/bytes';
import type { InputSchema } from '../base/input-schema';
import type { Input } from '../base/job';
import type { JobOptions } from '../base/options';
import type { BadRecord } from '../base/report';
import type { Platform } from '../platform/platform';
import { createFormat } from '../records/formats/create-format';
import { KeyEncoder } from '../records/keys/key-encoder';
import { BatchReader, type InputRange, placeIn } from './batch-reader';
import { openInputs } from './open-inputs';
import type { SplitReader } from './split-reader';

// Reading inputs on one thread, outside a job.

const SPLIT_BYTES = 2 ** 20;

/** How a job would read the inputs. */
export async function readingOf(...opening: Parameters<typeof openInputs>): Promise<InputSchema> {
  const splits = await openInputs(...opening);
  splits.close();
  return splits.reading;
}

/** Yields one reader again and again, with the records of each split. */
export async function* batchesOf(splits: SplitReader): AsyncGenerator<BatchReader> {
  const reader = new BatchReader(createFormat(splits.reading));
  const { bytes } = reader.batch.records;
  for (let ranges, next: InputRange['start']; (ranges = await splits.nextSplit(bytes, SPLIT_BYTES)).length > 0;) {
    ranges[0].start ??= next;
    const last = ranges[ranges.length - 1];
    next = placeIn(bytes.buffer, last, last.to, reader.scan(ranges));
    yield reader;
  }
}

/** The first record that sorts before the one above it or, with `unique`, has its key. */
export async function firstDisorder(
  inputs: readonly Input[],
  options: JobOptions,
  platform: Platform,
): Promise<BadRecord | undefined> {
  const splits = await openInputs(inputs, options, platform);
  try {
    const encoder = new KeyEncoder(splits.reading, { untied: true });
    const isDisorder = (sign: number): boolean => sign > 0 || (sign === 0 && options.unique === true);
    let lastKey: Uint8Array | undefined;
    for await (const reader of batchesOf(splits)) {
      const { batch } = reader;
      reader.placing(() => encoder.encode(batch));
      const { start, end, count, bytes } = batch.keys;
      for (let i = 0; i < count; i++) {
        const sign =
          i > 0
            ? encoder.order.compare(bytes.view, start[i - 1], end[i - 1], bytes.view, start[i], end[i])
            : lastKey && encoder.compare(lastKey, batch.keys.at(0));
        if (!isDisorder(sign ?? -1)) continue;
        return { text: decodeUtf8(batch.records.at(i)), place: reader.placeOf(batch.records.start[i]) };
      }
      if (count > 0) lastKey = batch.keys.at(count - 1).slice();
    }
    return undefined;
  } finally {
    splits.close();
  }
}
