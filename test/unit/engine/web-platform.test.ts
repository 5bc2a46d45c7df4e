import zlib from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryFiles } from '../../../src/web/memory-files';
import { webPlatform } from '../../../src/web/platform';

const platform = webPlatform(new MemoryFiles());

test("the checksum is zlib's, also in pieces", () => {
  fc.assert(
    fc.property(fc.uint8Array(), fc.uint8Array(), (first, second) => {
      expect(platform.crc32(second, platform.crc32(first))).toBe(zlib.crc32(Buffer.concat([first, second])));
    }),
  );
});

test.each([zlib.deflateSync, zlib.gzipSync])('a stream is inflated, unless it is too long or cut off', (pack) => {
  const text = Buffer.from('0123456789'.repeat(10_000));
  const packed = pack(text);
  expect(text.equals(platform.inflate(packed, text.length))).toBe(true);
  expect(() => platform.inflate(packed, text.length - 1)).toThrow('too long');
  expect(() => platform.inflate(packed.subarray(0, 50), text.length)).toThrow('damaged');
});

test('removing a folder leaves one whose name starts alike', () => {
  const files = new MemoryFiles();
  for (const path of ['/a/1', '/a/b/2', '/ab/3']) files.put(path, new Uint8Array(1));
  files.remove('/a');
  expect(files.pathsAt('/')).toEqual(['/ab/3']);
});
