import type { Disk, OpenFile } from '../disk';
import { OpenFiles } from './open-files';
import type { StagedOutput } from './staged-output';

/** A descriptor that the process was given, such as standard output. It stays open. */
export function stageDescriptor(fd: number, name: string): StagedOutput {
  const leaveOpen = (): void => {};
  const file: OpenFile = { fd, name, role: 'output', sequential: true };
  return { create: () => file, close: leaveOpen, commit: leaveOpen, discard: leaveOpen };
}

/** A device or a named pipe is written directly: renaming would put a plain file in its place. */
export function stageDevice(name: string, disk: Disk): StagedOutput {
  const files = new OpenFiles(disk, false);
  let file: OpenFile | undefined;
  return {
    create: () => (file ??= { ...files.open(name, 'w', name), sequential: true }),
    close: (open) => files.close(open),
    commit: () => files.closeAll(),
    discard: () => files.abandon(),
  };
}
