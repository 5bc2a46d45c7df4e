import { expect } from 'vitest';
import type { Input } from '../../../src/engine/base/job';
import type { JobOptions } from '../../../src/engine/base/options';
import { runJob } from '../../../src/engine/job/run-job';
import { openFolder } from '../../../src/engine/results/open-folder';
import { joinedText } from '../../../src/engine/results/output-folder';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { sandbox } from '../output/sandbox';
import { platform } from '../platform';

type Files = Record<string, string | Uint8Array>;

function prepare(files: Files) {
  const box = sandbox(files);
  return { box, inputs: Object.keys(files).map((name): Input => ({ kind: 'file', path: box.at(name) })) };
}

export async function sorted(files: Files, options: JobOptions = {}) {
  const { box, inputs } = prepare(files);
  await runJob({ inputs, output: { kind: 'file', path: box.at('out') }, options }, { platform });
  return box.read('out');
}

/** Sorts into parts, which must pass `verify`, and joins them again. */
export async function inParts(files: Files, options: JobOptions = {}) {
  const { box, inputs } = prepare(files);
  const dir = box.at('out');
  const report = await runJob({ inputs, output: { kind: 'parts', dir }, options }, { platform });
  const verify = () => verifyOutput(dir, inputs, {}, { platform });
  expect((await verify()).fault).toBeUndefined();
  const folder = await openFolder(dir, platform, { options: () => ({}) });
  const pieces = [];
  for await (const piece of joinedText(folder)) pieces.push(piece);
  return { box, report, folder, verify, parts: box.parts('out'), joined: Buffer.concat(pieces).toString() };
}
