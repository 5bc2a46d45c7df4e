import fs from 'node:fs';
import path from 'node:path';
import { type Input, isPassedOver, type JobOptions, type Platform, SortError } from '../engine';
import { choosePacking, type InputFile, InputQueue, listInputs, openInputs } from '../engine/stages';
import type { Driver } from './driver';
import { type Guessed, isGzipName } from './plan';
import { checkOptions, checkPreamble, checkReading } from './refusals';
import { hadoopPath, isUri } from './uri';

/** A little more than the longest look that a guess takes, in as many files as it opens. */
const HEAD_BYTES = 5 * 2 ** 20;
const HEAD_FILES = 64;

/** An input file, with the names that Spark knows it by. */
export interface SourceFile extends InputFile {
  path: string;
  url: string;
}

/** The files that a path on this machine stands for. */
export function listLocal(input: Input, { files }: Platform): InputFile[] {
  return listInputs([input], files).map(({ kind, name, bytes }) => {
    if (kind === 'file') return { name, bytes };
    throw new SortError(
      'bad-input',
      `Spark reads only saved files, and ${name} is not one. Save it, and name the file.`,
    );
  });
}

/** The files that the inputs stand for, in order. A URI may be a pattern. */
export async function listSources(inputs: readonly Input[], driver: Driver, platform: Platform): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const input of inputs) {
    if (input.kind === 'file' && isUri(input.path)) {
      for (const file of await listRemote(input.path, driver)) files.push(file);
      continue;
    }
    for (const file of listLocal(input, platform)) {
      const [entry] = await driver.call('list', hadoopPath(file.name), false);
      if (!entry) throw new SortError('bad-input', `Spark cannot find ${file.name}. Give it a plainer name.`);
      files.push({ ...file, path: entry.name, url: entry.url });
    }
  }
  return files;
}

async function listRemote(pattern: string, driver: Driver): Promise<SourceFile[]> {
  const byName = (a: InputFile, b: InputFile): number => (a.name < b.name ? -1 : 1);
  const isShown = ({ name }: InputFile): boolean => !isPassedOver(path.posix.basename(name));
  const matches = await driver.call('list', pattern, true);
  if (matches.length === 0) throw new SortError('bad-input', `${pattern} does not exist. Check the URI.`);
  const files: SourceFile[] = [];
  for (const match of (/[*?[{]/.test(pattern) ? matches.filter(isShown) : matches).sort(byName)) {
    const entries = match.isFile ? [match] : (await driver.call('list', match.name, false)).filter(isShown);
    for (const { name, url, bytes, isFile } of entries.sort(byName)) {
      if (!isFile) throw new SortError('bad-input', `${match.name} holds the folder ${name}. Name the files to sort.`);
      files.push({ name, bytes, path: name, url });
    }
  }
  return files;
}

/** Makes every guess, as a job on this machine would, and refuses a reading that Spark cannot follow. */
export async function guess(inputs: readonly Input[], options: JobOptions, platform: Platform): Promise<Guessed> {
  checkOptions(options);
  const opened = await openInputs(inputs, options, platform, { inParts: true });
  const packing = choosePacking(opened.reading, opened.head);
  opened.close();
  const { reading, preamble } = opened;
  await checkReading(reading, platform);
  checkPreamble(preamble, options);
  const queue = new InputQueue(listInputs(inputs, platform.files), { platform, encoding: reading.encoding });
  try {
    return { reading, preamble, packing, firstFile: (await queue.openNext()) ? queue.ahead[0].index : 0 };
  } finally {
    queue.close();
  }
}

/** Guesses from copies of the files' first bytes, which the driver fetches into `folder`. */
export async function guessFromHeads(
  files: readonly SourceFile[],
  options: JobOptions,
  driver: Driver,
  folder: string,
  platform: Platform,
): Promise<Guessed> {
  const originals = new Map<string, string>();
  for (let index = 0, left = HEAD_BYTES, filled = 0; index < files.length && left > 0 && filled < HEAD_FILES; index++) {
    const file = files[index];
    // The copy is inflated, and what is left of its name still tells its format.
    const ending = path.posix.extname(isGzipName(file.name) ? file.name.slice(0, -'.gz'.length) : file.name);
    const copy = path.join(folder, `head-${index}-of${ending}`);
    if (file.bytes === 0) fs.writeFileSync(copy, '');
    else await driver.call('fetch', file.path, left, copy);
    const { size } = fs.statSync(copy);
    left -= size;
    filled += Math.sign(size);
    originals.set(copy, file.name);
  }
  const copies = [...originals.keys()].map((copy): Input => ({ kind: 'file', path: copy }));
  try {
    return await guess(copies, options, platform);
  } catch (error) {
    if (!(error instanceof SortError)) throw error;
    const restore = (text: string): string =>
      [...originals].reduce((sum, [copy, name]) => sum.replaceAll(copy, () => name), text);
    const { message, place } = error.failure;
    const restored = { message: restore(message), place: place && { ...place, input: restore(place.input) } };
    throw SortError.from({ ...error.failure, ...restored });
  }
}
