import fs from 'node:fs';
import type { Disk } from '../disk';
import { diskError, onDisk } from '../disk-io';
import type { Job, Output } from '../job';
import { isAmong } from './places';
import { stageFile } from './stage-file';
import { stageParts } from './stage-parts';
import { stageDescriptor, stageDevice } from './stage-stream';
import type { StagedOutput } from './staged-output';

export { sweepStaging } from './staging-area';

const STDIN = 0;
const STDOUT = 1;

/**
 * Checks the destination and prepares to write it. A refusal leaves nothing behind.
 * `inputNames` are the paths that the job reads: the folders it was given as well as the files.
 */
export function stageOutput(output: Output, inputNames: readonly string[], disk: Disk): StagedOutput {
  if (output.kind === 'stdout') return stageDescriptor(STDOUT, 'standard output');
  const name = output.kind === 'parts' ? output.dir : output.path;
  const named = { name, role: 'output' } as const;
  return onDisk(named, () => {
    if (output.kind === 'parts') return stageParts(name, output.overwrite ?? false, inputNames, disk);
    const fd = descriptorNamed(name);
    if (fd !== undefined) return stageDescriptor(fd, name);
    const status = fs.statSync(name, { throwIfNoEntry: false });
    if (status?.isDirectory() || /[/]$/.test(name)) throw diskError({ code: 'EISDIR' }, named);
    return status && !status.isFile() ? stageDevice(name, disk) : stageFile(name, inputNames, disk);
  });
}

/** Whether the job's one output file is also read by it, under any name or as standard input. */
export function isReplacingInput({ inputs, output }: Job): boolean {
  if (output.kind !== 'file') return false;
  const sources = inputs.filter((input) => input.kind !== 'text');
  return isAmong(
    output.path,
    sources.map((input) => (input.kind === 'file' ? input.path : STDIN)),
  );
}

/** These names link to whatever the shell opened, perhaps a file to append to, which must not be replaced. */
function descriptorNamed(name: string): number | undefined {
  const standard = ['/dev/stdout', '/dev/stderr'].indexOf(name);
  if (standard >= 0) return STDOUT + standard;
  const numbered = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(name);
  return numbered ? Number(numbered[1]) : undefined;
}
