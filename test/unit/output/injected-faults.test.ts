import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Job, Output } from '../../../src/engine/base/job';
import { runJob } from '../../../src/engine/job/run-job';
import { type Disk, nodeDisk } from '../../../src/node/disk';
import { type Sandbox, sandbox, shuffledNumbers, systemError } from './sandbox';
import { nodePlatform } from '../../../src/node/platform';

type Call = keyof Disk;

/** The real disk, with `before` run ahead of every call. It knows which descriptors are open. */
function watchedDisk(before: (call: Call, file: string) => void) {
  const open = new Map<number, string>();
  const nameOf = (fd: number) => open.get(fd) ?? expect.unreachable(`descriptor ${fd} is not open`);
  const disk: Disk = {
    open(path, flags, mode) {
      before('open', path);
      const fd = nodeDisk.open(path, flags, mode);
      open.set(fd, path);
      return fd;
    },
    read: (fd, ...rest) => (before('read', nameOf(fd)), nodeDisk.read(fd, ...rest)),
    write: (fd, ...rest) => (before('write', nameOf(fd)), nodeDisk.write(fd, ...rest)),
    sync: (fd) => (before('sync', nameOf(fd)), nodeDisk.sync(fd)),
    rename: (from, to) => (before('rename', from), nodeDisk.rename(from, to)),
    // As in the system call, a close that fails has still released the descriptor.
    close(fd) {
      const name = nameOf(fd);
      open.delete(fd);
      nodeDisk.close(fd);
      before('close', name);
    },
  };
  return { disk, open };
}

const isScratch = (file: string) => file.includes('.total-sort-spill');

const { input, sorted } = shuffledNumbers(120);
const START = { in: input, 'out/part-r-00000': 'old\n', 'out/_SUCCESS': '', 'temp/.keep': '' };

function spillingJob(box: Sandbox, output: Output, names = ['in']): Job {
  return {
    inputs: names.map((name) => ({ kind: 'file', path: box.at(name) })),
    output,
    options: { threads: 1, memory: '100b', splitSize: '60b', mergeFactor: 2, partitions: 2, tempDir: box.at('temp') },
  };
}

function contentOf(box: Sandbox) {
  const names = fs.readdirSync(box.dir, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(names.map((name) => [name, fs.statSync(box.at(name)).isFile() && box.read(name)]));
}

const DESTINATIONS = {
  'a new folder': {
    output: (box: Sandbox): Output => ({ kind: 'parts', dir: box.at('new') }),
    result: (box: Sandbox) => box.parts('new').join(''),
    calls: ['open', 'read', 'write', 'close', 'rename'],
  },
  'an earlier folder': {
    output: (box: Sandbox): Output => ({ kind: 'parts', dir: box.at('out'), overwrite: true }),
    result: (box: Sandbox) => box.parts('out').join(''),
    calls: ['sync', 'close', 'rename'],
  },
  'the input itself': {
    output: (box: Sandbox): Output => ({ kind: 'file', path: box.at('in') }),
    result: (box: Sandbox) => box.read('in'),
    calls: ['open', 'read', 'write', 'sync', 'close', 'rename'],
  },
};

describe.each(Object.entries(DESTINATIONS))('a spilling job that writes %s', (_, { output, result, calls }) => {
  test.each(calls)('survives the failure of each %s: right output, or one error and no trace', async (failing) => {
    let failures = 0;
    for (let nth = 1, reached = true; reached; nth++) {
      const box = sandbox(START);
      const before = contentOf(box);
      let count = 0;
      const { disk, open } = watchedDisk((call) => {
        if (call === failing && ++count === nth) throw systemError('EIO');
      });
      const outcome = await runJob(spillingJob(box, output(box)), { platform: nodePlatform({ disk }) }).catch(
        (error) => error,
      );
      reached = count >= nth;
      expect([...open.values()], `${failing} ${nth}`).toEqual([]);
      if (outcome instanceof Error) {
        failures++;
        expect(outcome, `${failing} ${nth}`).toMatchObject({ code: 'disk', message: expect.stringContaining(box.dir) });
        expect(contentOf(box), `${failing} ${nth}`).toEqual(before);
      } else {
        // Only the failure to close a file that is no longer needed may pass.
        expect(!reached || failing === 'close', `${failing} ${nth}`).toBe(true);
        expect(outcome.spilledRecords).toBeGreaterThan(120);
        expect(result(box)).toBe(sorted);
        expect(Object.keys(contentOf(box)).filter((name) => name.includes('.total-sort'))).toEqual([]);
      }
    }
    expect(failures).toBeGreaterThan(0);
  });

  test('is right when every read and write is short', async () => {
    const box = sandbox(START);
    const disk: Disk = {
      ...nodeDisk,
      read: (fd, into, at, length, position) => nodeDisk.read(fd, into, at, Math.min(length, 5), position),
      write: (fd, from, at, length, position) => nodeDisk.write(fd, from, at, Math.min(length, 3), position),
    };
    await runJob(spillingJob(box, output(box)), { platform: nodePlatform({ disk }) });
    expect(result(box)).toBe(sorted);
  });
});

describe('sorting 1,000 lines in place', () => {
  async function interrupt(atSpillWrite: number, action: (controller: AbortController) => void) {
    const box = sandbox({ ...START, in: shuffledNumbers(1000).input });
    const before = contentOf(box);
    const controller = new AbortController();
    let writes = 0;
    const { disk, open } = watchedDisk((call, file) => {
      if (call === 'write' && isScratch(file) && ++writes === atSpillWrite) action(controller);
    });
    const job = spillingJob(box, { kind: 'file', path: box.at('in') });
    const { failure } = await runJob(job, { platform: nodePlatform({ disk }), signal: controller.signal }).catch(
      (error) => error,
    );
    expect([contentOf(box), open.size]).toEqual([before, 0]);
    return { failure, tempDir: box.at('temp') };
  }

  test('temp-full: the error names the folder and its setting, and nothing changes', async () => {
    const { failure, tempDir } = await interrupt(2, () => {
      throw systemError('ENOSPC');
    });
    expect(failure).toMatchObject({ code: 'disk-full', option: 'tempDir', message: expect.stringContaining(tempDir) });
  });

  test('cancel-cleans-up: the job ends as cancelled, and nothing changes', async () => {
    const { failure } = await interrupt(3, (controller) => controller.abort());
    expect(failure).toMatchObject({ code: 'cancelled' });
  });
});

test('a scratch file that comes back short fails the job', async () => {
  const box = sandbox(START);
  const { disk, open } = watchedDisk(() => {});
  const read: Disk['read'] = (fd, ...rest) => (isScratch(open.get(fd)) ? 0 : disk.read(fd, ...rest));
  const job = spillingJob(box, { kind: 'file', path: box.at('in') });
  await expect(runJob(job, { platform: nodePlatform({ disk: { ...disk, read } }) })).rejects.toMatchObject({
    code: 'disk',
  });
  expect(box.read('in')).toBe(input);
});

test.each([
  ['shrinks', (box: Sandbox) => fs.truncateSync(box.at('in'), 2_000_000)],
  ['is rewritten', (box: Sandbox) => box.write('in', `${box.read('in').replaceAll('1', '2')}1\n`)],
  ['vanishes before its turn', (box: Sandbox) => fs.rmSync(box.at('later'))],
])('an input that %s during the job fails it', async (_, change) => {
  const box = sandbox({ in: shuffledNumbers(400_000).input, later: '1\n', 'temp/.keep': '' });
  let changed = false;
  const { disk } = watchedDisk((call, file) => {
    if (changed || call !== 'write' || !isScratch(file)) return;
    changed = true;
    change(box);
  });
  const job = spillingJob(box, { kind: 'parts', dir: box.at('new') }, ['in', 'later']);
  Object.assign(job.options, { splitSize: '64k', mergeFactor: 64 });
  await expect(runJob(job, { platform: nodePlatform({ disk }) })).rejects.toMatchObject({ code: 'bad-input' });
  expect(box.list().filter((name) => name !== 'later')).toEqual(['in', 'temp']);
});
