import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { chunksOf, ChunkSource } from '../../../src/engine/port';
import { expectOneError, runCli } from '../cli/run-cli';
import { sandbox, shuffledNumbers } from '../output/sandbox';
import { platform } from '../platform';

const TOOLS = [
  ['gzip', 'gz', []],
  ['zstd', 'zst', ['-19', '--no-check', '--fast=3']],
  ['bzip2', 'bz2', ['-1']],
  ['xz', 'xz', ['-9', '--check=crc32', '--check=none', '--block-size=50000']],
] as const;

const open = (kind, stored: Uint8Array) => platform.decompress(kind, new ChunkSource([stored].values()), 'f');

async function readAll(source) {
  const chunks: Uint8Array[] = [];
  for await (const chunk of chunksOf(source)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Text, bytes that do not shrink, and a long run. */
const MIXED = Buffer.concat([
  Buffer.from(shuffledNumbers(60_000).input),
  createHash('shake128', { outputLength: 1_200_001 }).digest(),
  Buffer.alloc(300_000, 'a'),
]);

describe.each(TOOLS)('%s', (kind, ending, variants) => {
  const pack = (input: string | Uint8Array, ...flags: string[]) =>
    execFileSync(kind, ['-c', ...flags], { input, maxBuffer: 2 ** 26 });
  const withTool = test.runIf(!spawnSync(kind, ['--help']).error);

  withTool('reads what the tool writes', async () => {
    for (const flags of [[], ...variants.map((flag) => [flag])]) {
      expect((await readAll(open(kind, pack(MIXED, ...flags)))).equals(MIXED), flags.join()).toBe(true);
    }
  });

  withTool('reads every stream, short and empty ones too', async () => {
    const texts = [0, 1, 3, 4, 0, 8, 31, 32, 33, 77, 0].map((length) => MIXED.subarray(0, length));
    expect(await readAll(open(kind, Buffer.concat(texts.map((text) => pack(text)))))).toEqual(Buffer.concat(texts));
  });

  withTool('reads two files at once', async () => {
    const [one, other] = [open(kind, pack(MIXED)), open(kind, pack('other'))];
    await one.read(new Uint8Array(10), 0, 10);
    expect(String(await readAll(other))).toBe('other');
    expect((await readAll(one)).equals(MIXED.subarray(10))).toBe(true);
  });

  withTool('a file that is cut anywhere but between streams is an error', async () => {
    const [first, second] = [pack('some text\n'), pack('and some more\n')];
    const whole = Buffer.concat([first, second]);
    for (let length = 0; length < whole.length; length++) {
      if (length === first.length) continue;
      await expect(readAll(open(kind, whole.subarray(0, length))), `${length}`).rejects.toThrow(/in f is cut off/);
    }
  });

  withTool('a changed byte, or other data after the end, is an error', async () => {
    const stored = pack(MIXED);
    await expect(readAll(open(kind, Buffer.concat([stored, MIXED])))).rejects.toThrow(/in f is damaged/);
    stored[stored.length >> 1] ^= 4;
    await expect(readAll(open(kind, stored))).rejects.toThrow(/in f is damaged/);
  });

  withTool('a job reads a table by its name, and any text from a pipe', async () => {
    const box = sandbox({ [`a.csv.${ending}`]: pack('name\nb\na\n'), unnamed: pack('y\nx\n') });
    expect((await runCli(box, `a.csv.${ending} -k name`)).stdout).toBe('name\na\nb\n');
    expect((await runCli(box, '', { stdin: pack('y\nx\n') as never })).stdout).toBe('x\ny\n');
    expectOneError(await runCli(box, 'unnamed -o unnamed'), /compressed with .* but output is plain/);
  });
});

test.runIf(!spawnSync('xz', ['--help']).error)('xz that the library cannot read is not called damaged', async () => {
  const stored = execFileSync('xz', ['--check=sha256'], { input: 'text' });
  await expect(readAll(open('xz', stored))).rejects.toThrow(/not supported. Unpack it first/);
});

test.runIf(!spawnSync('zstd', ['--help']).error)('zstd is read with a window of 128 MiB, and no larger', async () => {
  const pack = (bits: number) => execFileSync('zstd', [`--long=${bits}`], { input: 'text' });
  expect(String(await readAll(open('zstd', pack(27))))).toBe('text');
  await expect(readAll(open('zstd', pack(28)))).rejects.toThrow(/not supported. Unpack it first/);
});

test('a zstd frame without content is passed over', async () => {
  const skippable = Buffer.from('502a4d1803000000010203', 'hex');
  const raw = Buffer.from('28b52ffd2002110000610a', 'hex');
  const box = sandbox({ f: Buffer.concat([skippable, raw, skippable, raw]) });
  expect((await runCli(box, 'f')).stdout).toBe('a\na\n');
});

describe('an output that is named .gz', () => {
  const unpacked = (file: string) => String(zlib.gunzipSync(fs.readFileSync(file)));

  test('is gzip, from any number of threads, and may be the input', async () => {
    const { input, sorted } = shuffledNumbers(500_000);
    const box = sandbox({ 'n.gz': zlib.gzipSync(input) });
    expect(await runCli(box, 'n.gz -o n.gz --threads 2 --memory 1m -q')).toMatchObject({ code: 0, stderr: '' });
    expect(unpacked(box.at('n.gz')) === sorted).toBe(true);
  });

  test('is gzip even if it is empty', async () => {
    const box = sandbox({ empty: '' });
    await runCli(box, 'empty -o out.gz');
    expect(unpacked(box.at('out.gz'))).toBe('');
  });
});

test.each([
  ['04224d186440a7', /compressed with lz4/],
  ['377abcaf271c0004', /7z archive/],
  ['50415231150415', /Parquet/],
  [zlib.gzipSync(Buffer.from(`${'a'.padEnd(257, '\0')}ustar\0`)).toString('hex'), /tar archive/],
  [zlib.gzipSync(zlib.gzipSync('a\n')).toString('hex'), /compressed twice/],
])('another container is named and refused, whatever the format (%#)', async (hex, message) =>
  expectOneError(await runCli(sandbox({ f: Buffer.from(hex, 'hex') }), 'f --format lines'), message),
);
