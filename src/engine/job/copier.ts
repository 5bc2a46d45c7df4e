import { range, sum } from 'd3-array';
import { joinChecksums } from '../base/checksum';
import type { Piece } from '../results/recut-pieces';
import type { StagedOutput } from '../platform/files';
import type { OutputFolder } from '../results/output-folder';
import type { ThreadPool } from './thread-pool';

/** Short enough that the threads end together, and that a cancel is soon heard. */
const TASK_BYTES = 2 ** 23;

export interface Copied {
  length: number;
  checksum: number;
}

/** Has the job's threads copy pieces of earlier parts, which it must be given in order. Each byte goes through one checksum. */
export class Copier {
  /** What was taken from the earlier parts, in order. */
  private readonly taken: { piece: Piece; copied: Promise<Copied> }[] = [];
  private copiedBytes = 0;

  constructor(
    private readonly folder: OutputFolder,
    private readonly output: StagedOutput,
    private readonly threads: ThreadPool,
    private readonly onProgress: (copiedBytes: number) => void,
  ) {}

  async write(name: string, pieces: readonly Piece[]): Promise<Copied> {
    const target = this.output.create(name);
    let position = 0;
    const copies = pieces.map((piece) => {
      const path = this.folder.pathOf(piece.name);
      const stretches = range(piece.from, piece.to, TASK_BYTES).map(async (from) => {
        const length = Math.min(TASK_BYTES, piece.to - from);
        const task = { path, from, length, target, position };
        position += length;
        const checksum = await this.threads.run('copy', task);
        this.onProgress((this.copiedBytes += length));
        return { length, checksum };
      });
      const copied = Promise.all(stretches).then(joined);
      if (!piece.isPreamble) this.taken.push({ piece, copied });
      return copied;
    });
    const whole = joined(await Promise.all(copies));
    this.output.close(target);
    return whole;
  }

  /** Whether the earlier parts, as they were copied, have the checksums in their report. */
  async areSourcesIntact(): Promise<boolean> {
    const { folder } = this;
    const start = (name: string, length: number): Copied => ({
      length,
      checksum: folder.listing.platform.crc32(folder.load(name, 0, length).content()),
    });
    const found = new Map<string, Copied>();
    for (const { piece, copied } of this.taken)
      found.set(piece.name, joined([found.get(piece.name) ?? start(piece.name, piece.from), await copied]));
    return (folder.contents.report?.parts ?? []).every(
      ({ name, bytes, checksum }) => (found.get(name) ?? start(name, bytes)).checksum === parseInt(checksum, 16),
    );
  }
}

function joined(stretches: readonly Copied[]): Copied {
  return {
    length: sum(stretches, ({ length }) => length),
    checksum: stretches.reduce((before, { checksum, length }) => joinChecksums(before, checksum, length), 0),
  };
}
