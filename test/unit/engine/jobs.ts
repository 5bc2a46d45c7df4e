import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, vi } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { MemoryFiles } from '../../../src/web/memory-files';
import { platform as onNode } from '../platform';

export const fixtures = path.resolve(import.meta.dirname, '../../fixtures');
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

const memory = process.env.IN_MEMORY ? new MemoryFiles() : undefined;
if (memory) vi.stubGlobal('SharedArrayBuffer', undefined);
const platform = memory ? { ...onNode, files: memory, threads: undefined, byteRoutines: undefined } : onNode;

let places = 0;
const newPlace = (name) => (memory ? `/${places++}/${name}` : path.join(fs.mkdtempSync(path.join(root, 'job-')), name));
const readFile = (file, encoding) => Buffer.from(memory?.get(file) ?? fs.readFileSync(file)).toString(encoding);

function inputsOf(contents, name) {
  return [contents].flat().map((content) => {
    const file = newPlace(name);
    if (memory) memory.put(file, Buffer.from(content));
    else fs.writeFileSync(file, content);
    return { kind: 'file', path: file };
  });
}

/** Sorts one content, or a list of them as several files, into parts. Texts come back in `encoding`. */
export async function sortToParts(contents, options, { name = 'input.txt', encoding = 'utf8', ...context } = {}) {
  const dir = newPlace('parts');
  const job = { inputs: inputsOf(contents, name), output: { kind: 'parts', dir }, options };
  const report = await runJob(job, { platform, ...context });
  const read = (file) => readFile(platform.files.paths.join(dir, file), encoding);
  return { dir, report, read, parts: report.parts.map(({ name }) => read(name)), log: read('_merge.log') };
}

export async function sortToText(contents, options, { name = 'input.txt', encoding = 'utf8' } = {}) {
  const output = { kind: 'file', path: newPlace('sorted') };
  const report = await runJob({ inputs: inputsOf(contents, name), output, options }, { platform });
  return { report, text: readFile(output.path, encoding) };
}

export const asText = (records) => records.map((record) => `${record}\n`).join('');
export const asRecords = (text) => text.split('\n').slice(0, -1);
