import fs from 'node:fs';
import path from 'node:path';
import { isPassedOver } from '../../engine';
import { type InputName, statusOf } from './places';

const GROUP = 0o070;
const OTHERS = 0o007;

/** Who may read a job's inputs, so that its output can be kept from everyone else. */
export class Privacy {
  /** For each group that owns an input: the bits of `GROUP` and `OTHERS`, if they may read all that it owns. */
  private readonly readers = new Map<number, number>();

  constructor(inputs: readonly InputName[]) {
    for (const input of inputs) {
      const status = statusOf(input);
      this.add(status);
      if (typeof input === 'string' && status?.isDirectory()) {
        for (const file of filesIn(input)) this.add(statusOf(file));
      }
    }
  }

  /** Takes all rights to a file or folder from its group, and from others, unless they can read every input. */
  protect(location: string): void {
    const { mode, gid } = fs.statSync(location);
    let allowed = GROUP | OTHERS;
    for (const [group, readers] of this.readers) {
      // The members of another group may be among either.
      if (group === gid) allowed &= readers;
      else if (readers !== (GROUP | OTHERS)) allowed = 0;
    }
    const denied = (GROUP | OTHERS) & ~allowed;
    if (mode & denied) fs.chmodSync(location, mode & 0o7777 & ~denied);
  }

  /** A pipe's or a terminal's mode says nothing of the data that passes through it. */
  private add(status?: fs.BigIntStats): void {
    if (!status || !(status.isFile() || status.isDirectory()) || process.platform === 'win32') return;
    const [mode, gid] = [Number(status.mode), Number(status.gid)];
    const needed = status.isFile() ? 0o444 : 0o555;
    const readers = (~mode & needed & GROUP ? 0 : GROUP) | (~mode & needed & OTHERS ? 0 : OTHERS);
    this.readers.set(gid, readers & (this.readers.get(gid) ?? readers));
  }
}

function filesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).flatMap((entry) => (isPassedOver(entry) ? [] : path.join(folder, entry)));
  } catch {
    // Reading the input will fail too, and say why.
    return [];
  }
}

/** Gives a file the owner, group and mode of the one that it replaces. */
export function copyAccess({ uid, gid, mode }: fs.Stats, location: string): void {
  const keep = -1;
  for (const [user, group] of [
    [keep, gid],
    [uid, keep],
  ]) {
    try {
      fs.chownSync(location, user, group);
    } catch {
      // Only a member may choose the group, and only root the user.
    }
  }
  const now = fs.statSync(location);
  // Another group must not inherit the rights of the old one: it gets what everyone else has.
  const wanted = now.gid === gid ? mode : (mode & ~0o070) | ((mode & 0o007) << 3);
  // A file system without modes, such as FAT, refuses to change them.
  if (now.mode !== wanted) fs.chmodSync(location, wanted & 0o7777);
}
