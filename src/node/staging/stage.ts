import os from 'node:os';
import path from 'node:path';
import type { Job, Output } from '../../engine';
import type { OpenFile, StagedOutput } from '../../engine/port';
import { type Disk, diskError, onDisk, STDIN } from '../disk';
import { OpenFiles, type StageOptions } from './open-files';
import { type InputName, isAmong, nearestFolder, realLocation, statusOf } from './places';
import { stageFile } from './stage-file';
import { stageParts } from './stage-parts';
import { sweepStaging } from './staging-area';

const STDOUT = 1;

/**
 * Checks the destination and prepares to write it. A refusal leaves nothing behind.
 * `inputNames` are the files and folders that the job reads. The output is no more readable than any of them.
 */
export function stageOutput(
  output: Output,
  inputNames: readonly InputName[],
  disk: Disk,
  options: StageOptions = {},
): StagedOutput {
  if (output.kind === 'stdout') return stageDescriptor(STDOUT, 'standard output');
  const name = output.kind === 'parts' ? output.dir : output.path;
  const named = { name, role: 'output' } as const;
  return onDisk(named, () => {
    if (output.kind === 'parts') return stageParts(name, output.overwrite ?? false, inputNames, disk, options);
    const fd = descriptorNamed(name);
    if (fd !== undefined) return stageDescriptor(fd, name);
    if (isWindowsNull(name)) return stageDevice(os.devNull, disk);
    if (statusOf(name)?.isDirectory() || !name.endsWith(path.basename(name))) {
      throw diskError({ code: 'EISDIR' }, named);
    }
    return isStream(output) ? stageDevice(name, disk) : stageFile(name, inputNames, disk, options);
  });
}

/** Removes what killed jobs staged beside `output`. It never throws, and spares the files of live jobs. */
export function sweepStaged(output: Output): void {
  if (output.kind === 'stdout') return;
  try {
    sweepStaging(nearestFolder(realLocation(output.kind === 'parts' ? output.dir : output.path)));
  } catch {
    // Nothing can have been staged on a path that cannot be followed.
  }
}

/** Whether the output is written directly, as standard output, a device or a named pipe is, and so is never staged. */
export function isStream(output: Output): boolean {
  if (output.kind !== 'file') return output.kind === 'stdout';
  return (
    descriptorNamed(output.path) !== undefined ||
    isWindowsNull(output.path) ||
    statusOf(output.path)?.isFile() === false
  );
}

/** The files and folders that a job was given. */
export function inputPaths({ inputs }: Job): string[] {
  return inputs.flatMap((input) => (input.kind === 'file' ? [input.path] : []));
}

/** All that a job's data comes from: its files and folders, standard input, and the files that its texts name. */
export function inputSources({ inputs }: Job): InputName[] {
  return inputs.flatMap((input): InputName[] => {
    if (input.kind === 'text') return path.isAbsolute(input.name) ? [input.name] : [];
    return [input.kind === 'file' ? input.path : STDIN];
  });
}

/** Whether the job's one output file is also read by it, under any name or as standard input. */
export function isReplacingInput(job: Job): boolean {
  const inputs = job.inputs.filter((input) => input.kind !== 'text');
  return job.output.kind === 'file' && isAmong(job.output.path, inputSources({ ...job, inputs }));
}

/** These names link to whatever the shell opened, perhaps a file to append to, which must not be replaced. */
function descriptorNamed(name: string): number | undefined {
  const standard = ['/dev/stdout', '/dev/stderr'].indexOf(name);
  if (standard >= 0) return STDOUT + standard;
  const numbered = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(name);
  return numbered ? Number(numbered[1]) : undefined;
}

/** Node would take it for a file's name, and make one that Windows cannot delete. */
function isWindowsNull(name: string): boolean {
  return process.platform === 'win32' && /^(?:\\\\\.\\)?nul:?$/i.test(name);
}

/** A descriptor that the process was given, such as standard output. It stays open. */
function stageDescriptor(fd: number, name: string): StagedOutput {
  const leaveOpen = (): void => {};
  const file: OpenFile = { fd, name, role: 'output', sequential: true };
  return { create: () => file, close: leaveOpen, commit: leaveOpen, discard: leaveOpen };
}

/** A device or a named pipe is written directly: renaming would put a plain file in its place. */
function stageDevice(name: string, disk: Disk): StagedOutput {
  const files = new OpenFiles(disk, false);
  let file: OpenFile | undefined;
  const create = (): OpenFile => (file ??= { ...files.open(name, 'w', name), sequential: true });
  return { create, close: files.close, commit: files.closeAll, discard: files.discard };
}
