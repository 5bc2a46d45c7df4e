import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readRows, rowWriter } from '../../../src/spark/wire';

test.each([1, 7, 4099, 1e6])(
  'rows of any length come back whole from a pipe that gives %i bytes at a time',
  async (size) => {
    const rows = [0, 1, 2, 3, 49_152, 49_153, 5].map((length, part) => ({
      part,
      shape: part % 2 ? { flags: 2, count: part, recordBytes: 1, size: length } : undefined,
      bytes: Uint8Array.from({ length }, (_, i) => i * 31 + part),
    }));
    let text = '';
    rows.forEach(rowWriter(3, (piece) => (text += piece)));
    const chunks = Array.from({ length: Math.ceil(text.length / size) }, (_, i) =>
      Buffer.from(text.slice(i * size, (i + 1) * size)),
    );
    const read = [];
    for await (const row of readRows(Readable.from(chunks))) read.push({ ...row, bytes: row.bytes.slice() });
    expect(read).toEqual(rows);
  },
);
