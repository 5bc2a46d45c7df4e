import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Output } from '../../../src/engine/base/job';
import { runJob } from '../../../src/engine/job/run-job';
import { type Disk, nodeDisk } from '../../../src/node/disk';
import { isReplacingInput, stageOutput, sweepStaged } from '../../../src/node/staging/stage';
import { StagingArea } from '../../../src/node/staging/staging-area';
import { sandbox, systemError } from './sandbox';
import { platform } from '../platform';

function stage(output: Output, inputs: string[] = [], disk: Disk = nodeDisk) {
  const staged = stageOutput(output, inputs, disk);
  fs.writeSync(staged.create('part-r-00000').fd, 'new\n');
  return staged;
}

function recordingDisk() {
  const calls: string[] = [];
  const disk: Disk = {
    ...nodeDisk,
    sync: (fd) => (calls.push('sync'), nodeDisk.sync(fd)),
    rename: (from, to) => (calls.push('rename'), nodeDisk.rename(from, to)),
  };
  return { calls, disk };
}

const EARLIER = { 'out/part-r-00000': 'old\n', 'out/part-r-00001': 'old\n', 'out/_SUCCESS': '' };

describe('one file', () => {
  test('is private until it is committed, then has the ordinary mode, and is not synced when new', () => {
    const box = sandbox({ ordinary: '' });
    const { calls, disk } = recordingDisk();
    const staged = stage({ kind: 'file', path: box.at('out') }, [], disk);
    expect(box.list()).toEqual([expect.stringMatching(/^\.total-sort-/), 'ordinary']);
    expect(box.mode(box.list()[0])).toBe(0o700);
    staged.commit();
    staged.discard();
    expect(box.list()).toEqual(['ordinary', 'out']);
    expect([box.read('out'), box.mode('out'), calls]).toEqual(['new\n', box.mode('ordinary'), ['rename']]);
  });

  test('replacing syncs before it renames, and keeps mode, owner and symbolic links', () => {
    const box = sandbox({ 'real/file': 'old\n' });
    fs.chmodSync(box.at('real/file'), 0o640);
    if (process.getuid?.() === 0) fs.chownSync(box.at('real/file'), 1234, 5678);
    const { uid, gid } = fs.statSync(box.at('real/file'));
    fs.symlinkSync('real/file', box.at('link'));
    const { calls, disk } = recordingDisk();
    stage({ kind: 'file', path: box.at('link') }, [], disk).commit();
    expect(calls).toEqual(['sync', 'rename']);
    expect(fs.readlinkSync(box.at('link'))).toBe('real/file');
    expect([box.read('real/file'), box.mode('real/file')]).toEqual(['new\n', 0o640]);
    expect(fs.statSync(box.at('real/file'))).toMatchObject({ uid, gid });
  });

  test('a link to a file that does not exist yet stays a link', () => {
    const box = sandbox();
    fs.symlinkSync('later', box.at('link'));
    stage({ kind: 'file', path: box.at('link') }).commit();
    expect([fs.readlinkSync(box.at('link')), box.read('later')]).toEqual(['later', 'new\n']);
  });

  test('an input that was written to meanwhile is not replaced', () => {
    const box = sandbox({ in: 'old\n' });
    const staged = stage({ kind: 'file', path: box.at('in') }, [box.at('in')]);
    fs.appendFileSync(box.at('in'), 'late\n');
    expect(() => staged.commit()).toThrow(/changed while it was being sorted/);
    staged.discard();
    expect([box.list(), box.read('in')]).toEqual([['in'], 'old\nlate\n']);
  });

  test('an input is recognized under another name', () => {
    const box = sandbox({ in: '', other: '' });
    fs.symlinkSync('in', box.at('link'));
    const replaces = (name: string) =>
      isReplacingInput({
        inputs: [{ kind: 'file', path: box.at('in') }],
        output: { kind: 'file', path: box.at(name) },
        options: {},
      });
    expect(['in', 'link', 'other', 'new'].map(replaces)).toEqual([true, true, false, false]);
  });
});

describe('a folder of parts', () => {
  test('appears whole, with its parents and the ordinary mode', () => {
    const box = sandbox();
    const staged = stage({ kind: 'parts', dir: box.at('a/b/out') });
    expect(box.list()).toEqual([expect.stringMatching(/^\.total-sort-/)]);
    staged.commit();
    expect([box.list(), box.list('a/b/out')]).toEqual([['a'], ['_SUCCESS', 'part-r-00000']]);
    expect(box.mode('a/b/out')).toBe(box.mode('a'));
  });

  test('replaces an earlier output only at the commit, once the new one is synced', () => {
    const box = sandbox(EARLIER);
    fs.chmodSync(box.at('out'), 0o750);
    const { calls, disk } = recordingDisk();
    const staged = stage({ kind: 'parts', dir: box.at('out'), overwrite: true }, [], disk);
    expect(box.parts('out')).toEqual(['old\n', 'old\n']);
    staged.commit();
    expect(calls).toEqual(['sync', 'sync', 'rename', 'rename']);
    expect([box.list(), box.parts('out'), box.mode('out')]).toEqual([['out'], ['new\n'], 0o750]);
  });

  test('puts the earlier output back if the second rename fails', () => {
    const box = sandbox(EARLIER);
    let renames = 0;
    const rename: Disk['rename'] = (from, to) => {
      if (++renames === 2) throw systemError('EIO');
      nodeDisk.rename(from, to);
    };
    const staged = stage({ kind: 'parts', dir: box.at('out'), overwrite: true }, [], { ...nodeDisk, rename });
    expect(() => staged.commit()).toThrow(/Cannot write/);
    staged.discard();
    expect([box.list(), box.parts('out')]).toEqual([['out'], ['old\n', 'old\n']]);
  });

  test("spares a user's file that arrived during the job", () => {
    const box = sandbox(EARLIER);
    const staged = stage({ kind: 'parts', dir: box.at('out'), overwrite: true });
    box.write('out/notes.txt', 'mine');
    expect(() => staged.commit()).toThrow(/holds "notes.txt"/);
    staged.discard();
    expect([box.list(), box.read('out/notes.txt')]).toEqual([['out'], 'mine']);
  });

  test('of two jobs for one folder, the first wins, and neither sweeps the other', () => {
    const box = sandbox();
    const output = { kind: 'parts', dir: box.at('out') } as const;
    const [first, second] = [stage(output), stage(output)];
    sweepStaged(output);
    first.commit();
    expect(() => second.commit()).toThrow(/already exists/);
    second.discard();
    expect([box.list(), box.parts('out')]).toEqual([['out'], ['new\n']]);
  });
});

test.each([
  ['an existing folder', { dir: 'out' }, 'in', /already exists/],
  ['a file in place of the folder', { dir: 'in', overwrite: true }, 'in.gz', /not a folder/],
  ["a folder with a user's file", { dir: 'data', overwrite: true }, 'in', /holds "a.txt"/],
  ['a folder that holds an input', { dir: 'out', overwrite: true }, 'out/part-r-00000', /holds the input/],
  ['a folder that is the input', { dir: 'out', overwrite: true }, 'out', /holds the input/],
  ['a folder inside an input', { dir: 'data/sorted' }, 'data', /read its own output/],
  ['a file inside an input, through a link', { path: 'link/sorted.txt' }, 'data', /read its own output/],
  ['an xz input', { path: 'in.xz' }, 'in.xz', /cannot be written/],
  ['a folder in place of the file', { path: 'data' }, 'in', /it is a folder/],
  ['a file in a missing folder', { path: 'none/out' }, 'in', /no such file or folder/],
  ['a path through a file', { dir: 'in/out' }, 'data', /not a folder/],
])('%s is refused, and nothing is left', (_, where, input, message) => {
  const box = sandbox({ ...EARLIER, in: '', 'in.gz': '', 'in.xz': '', 'data/a.txt': '' });
  fs.symlinkSync('data', box.at('link'));
  const before = fs.readdirSync(box.dir, { recursive: true });
  const output: Output = where.dir
    ? { kind: 'parts', ...where, dir: box.at(where.dir) }
    : { kind: 'file', path: box.at(where.path) };
  expect(() => stageOutput(output, [box.at(input)], nodeDisk)).toThrow(message);
  expect(fs.readdirSync(box.dir, { recursive: true })).toEqual(before);
});

test('an output inside an input folder is fine under a name that jobs pass over', () => {
  const box = sandbox({ 'a.txt': '' });
  stage({ kind: 'parts', dir: box.at('_sorted') }, [box.dir]).commit();
  expect(box.parts('_sorted')).toEqual(['new\n']);
});

test('an output that a killed job had moved aside is put back in time to be the input of the next', async () => {
  const box = sandbox(EARLIER);
  const { fresh, retired } = StagingArea.create(box.dir);
  for (const folder of [fresh, retired]) fs.mkdirSync(folder);
  fs.renameSync(box.at('out'), path.join(retired, 'out'));
  const [area, name] = [path.dirname(fresh), path.basename(path.dirname(fresh))];
  const { pid } = spawnSync(process.execPath, ['-e', '0']);
  fs.renameSync(area, box.at(name.replace(new RegExp(`-${process.pid}-(?=\\w+$)`), `-${pid}-`)));
  const output: Output = { kind: 'file', path: box.at('sorted') };
  await runJob({ inputs: [{ kind: 'file', path: box.at('out') }], output, options: {} }, { platform });
  expect([box.list(), box.read('sorted')]).toEqual([['out', 'sorted'], 'old\nold\n']);
});

test.each(['file', 'parts'] as const)('a new %s output is synced before its rename only if it is durable', (kind) => {
  const box = sandbox();
  for (const durable of [false, true]) {
    const { calls, disk } = recordingDisk();
    const place = box.at(`out-${durable}`);
    const staged = stageOutput(kind === 'file' ? { kind, path: place } : { kind, dir: place }, [], disk, { durable });
    staged.create('part-r-00000');
    staged.commit();
    expect([...new Set(calls)]).toEqual(durable ? ['sync', 'rename'] : ['rename']);
  }
});
