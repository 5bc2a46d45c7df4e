// npm run bench:memory: peak resident memory and processor time on awkward inputs, each at two sizes.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { build } from '../../scripts/build.mjs';
import { line100, writeLines } from './data.mjs';

const here = import.meta.dirname;
const folder = path.join(here, '../../.cache/bench/memory');
const input = path.join(folder, 'input');
const lines = (rows, line) => (scale) => writeLines(input, { rows: rows * scale, line: (i) => line(i, scale) });

function smallFiles(scale) {
  fs.mkdirSync(input);
  for (let i = 0; i < 10_000 * scale; i++) writeLines(path.join(input, `${i}.txt`), { rows: 20, line: line100 });
}

const SHAPES = [
  { name: '2 million lines of 100 bytes', write: lines(2e6, line100) },
  { name: 'The same, all equal', write: lines(2e6, () => 'x'.repeat(99)) },
  { name: '20,000 lines that share their first 10,000 bytes', write: lines(2e4, () => 'x'.repeat(1e4) + line100()) },
  { name: '10,000 small files', write: smallFiles },
  { name: 'A million numbers like `1e999999999`', write: lines(1e6, (i) => `${i % 997}e${999_999_999 - (i % 1009)}`) },
  { name: '10 million empty lines', write: lines(1e7, () => '') },
  {
    name: 'One record of 60 MB among a million tiny ones',
    write: lines(1e6, (i, scale) => (i === 50_000 ? 'x'.repeat(6e7 * scale) : `k${i % 1000}`)),
  },
  { name: '3 GB of 100-byte lines, with `--memory 256m`', write: lines(3e7, line100), memory: '256m' },
];

function measure({ write, memory = '32m' }, scale) {
  fs.mkdirSync(folder, { recursive: true });
  try {
    write(scale);
    const job = [input, '--parts', path.join(folder, 'out'), '--memory', memory, '--threads', '2', '--quiet'];
    const node = ['--require', path.join(here, 'print-usage.cjs'), path.join(here, '../../dist/cli.js')];
    const { status, stdout, stderr } = spawnSync(process.execPath, [...node, ...job], { encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stdout);
    return `${Math.round(maxRSS / 1024)} MiB, ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s`;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

await build(['cli', 'worker']);
console.log('| Input | Peak, processor time | At a tenth of the size |\n| --- | --- | --- |');
for (const shape of SHAPES) console.log(`| ${shape.name} | ${measure(shape, 1)} | ${measure(shape, 0.1)} |`);
