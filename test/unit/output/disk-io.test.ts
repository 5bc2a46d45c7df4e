import fs from 'node:fs';
import { nodeFiles } from '../../../src/node/files';
import { expect, test } from 'vitest';
import { type Disk, diskError, nodeDisk, readFully, writeFully } from '../../../src/node/disk';
import { sandbox, systemError } from './sandbox';

test('short and stalled transfers are carried through, at the right positions', () => {
  let calls = 0;
  const balky =
    (transfer: Disk['read']): Disk['read'] =>
    (fd, bytes, at, length, position) => {
      if (calls++ % 3 === 0) throw systemError('EAGAIN');
      return transfer(fd, bytes, at, Math.min(length, 2), position);
    };
  const disk = { ...nodeDisk, read: balky(nodeDisk.read), write: balky(nodeDisk.write) };
  const file = nodeFiles(disk).openScratch(sandbox().dir);
  writeFully(disk, file, Buffer.from('efghi'), 4);
  writeFully(disk, file, Buffer.from('abcd'), 0);
  const into = Buffer.alloc(12, '-');
  expect(readFully(disk, file, into, 1, 11, 2)).toBe(7);
  expect(into.toString()).toBe('-cdefghi----');
  fs.closeSync(file.fd);
});

test('a sequential file ignores positions', () => {
  const box = sandbox();
  const file = { fd: fs.openSync(box.at('f'), 'w'), name: 'f', role: 'output', sequential: true } as const;
  writeFully(nodeDisk, file, Buffer.from('ab'), 100);
  writeFully(nodeDisk, file, Buffer.from('cd'), 0);
  fs.closeSync(file.fd);
  expect(box.read('f')).toBe('abcd');
});

test('a scratch file is private and has no name', () => {
  const box = sandbox();
  const { fd } = nodeFiles(nodeDisk).openScratch(box.dir);
  expect(box.list()).toEqual([]);
  expect(fs.fstatSync(fd).mode & 0o777).toBe(0o600);
  fs.closeSync(fd);
});

test.each([
  ['ENOSPC', 'scratch', { code: 'disk-full', option: 'tempDir' }, /the disk is full/],
  ['EFBIG', 'scratch', { code: 'disk-full', option: 'tempDir' }, /file-size limit/],
  ['ENOENT', 'scratch', { code: 'disk', option: 'tempDir' }, /no such file or folder/],
  ['EMFILE', 'scratch', { code: 'disk' }, /Raise the limit/],
  ['ENOSPC', 'output', { code: 'disk-full' }, /Free some space/],
  ['EPIPE', 'output', { code: 'closed-pipe' }, /has gone/],
  ['ENOENT', 'input', { code: 'bad-input' }, /Check the path/],
  ['EACCES', 'input', { code: 'disk' }, /permission/],
  ['ESTALE', 'input', { code: 'disk' }, /ESTALE/],
] as const)('%s on %s names cause, place and remedy', (errno, role, expected, wording) => {
  const { message, ...rest } = diskError(systemError(errno), { name: 'the-place', role }).failure;
  expect(rest).toEqual(expected);
  expect(message).toMatch(wording);
  expect(message).toContain('the-place');
});
