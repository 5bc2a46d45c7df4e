import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { runJob } from '../../../src/engine/run-job';

export const fixtures = path.resolve(import.meta.dirname, '../../fixtures');
const workerPath = path.resolve(import.meta.dirname, '../../../dist/worker.js');
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'total-sort-engine-'));
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

export function jsonRows(name) {
  return fs
    .readFileSync(path.join(fixtures, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export const userCase = (id) => jsonRows('user-cases.jsonl').find((row) => row.id === id);

export function tempFile(name, content) {
  const file = path.join(fs.mkdtempSync(path.join(root, 'in-')), name);
  fs.writeFileSync(file, content);
  return file;
}

function inputsOf(contents, name) {
  return [contents].flat().map((content) => ({ kind: 'file', path: tempFile(name, content) }));
}

/** Sorts one content, or a list of them as several files, into parts. Texts come back in `encoding`. */
export async function sortToParts(contents, options, { name = 'input.txt', encoding = 'utf8', ...context } = {}) {
  const dir = path.join(fs.mkdtempSync(path.join(root, 'out-')), 'parts');
  const job = { inputs: inputsOf(contents, name), output: { kind: 'parts', dir }, options };
  const report = await runJob(job, { workerPath, ...context });
  const read = (file) => fs.readFileSync(path.join(dir, file), encoding);
  return { dir, report, read, parts: report.parts.map(({ name }) => read(name)), log: read('_merge.log') };
}

export async function sortToText(contents, options, { name = 'input.txt', encoding = 'utf8' } = {}) {
  const output = { kind: 'file', path: path.join(fs.mkdtempSync(path.join(root, 'out-')), 'sorted') };
  const report = await runJob({ inputs: inputsOf(contents, name), output, options }, { workerPath });
  return { report, text: fs.readFileSync(output.path, encoding) };
}

export const asText = (records) => records.map((record) => `${record}\n`).join('');
export const asRecords = (text) => text.split('\n').slice(0, -1);
