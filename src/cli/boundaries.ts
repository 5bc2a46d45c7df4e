import fs from 'node:fs';
import path from 'node:path';
import { type InputSchema, type Job, type KeyText, type Report, SortError } from '../engine';
import {
  type BoundaryFileKind,
  checkExportable,
  exportBoundaries,
  importBoundaries,
  MAX_BOUNDARY_FILE_BYTES,
} from '../engine/boundaries';
import type { StagedOutput } from '../engine/port';
import { nodeDisk, onDisk, readFully, writeFully } from '../node/disk';
import { nodePlatform } from '../node/platform';
import { isWithin, realLocation } from '../node/staging/places';
import { inputSources, isReplacingInput, isStream, stageOutput } from '../node/staging/stage';

export function boundariesFromFile(name: string): KeyText[] {
  const named = { name, role: 'input' } as const;
  // One byte past the limit shows that a file is too large. Pages that are never written cost nothing.
  const bytes = Buffer.allocUnsafe(MAX_BOUNDARY_FILE_BYTES + 1);
  const fd = onDisk(named, () => fs.openSync(name, 'r'));
  try {
    return importBoundaries(
      bytes.subarray(0, readFully(nodeDisk, { ...named, fd }, bytes, 0, bytes.length, null)),
      name,
      nodePlatform(),
    );
  } finally {
    fs.closeSync(fd);
  }
}

/** The file of `--export-boundaries`. It is staged before the job, so that a bad place costs no sort. */
export class BoundaryExport {
  readonly isStream: boolean;
  private readonly kind: BoundaryFileKind;
  private readonly staged: StagedOutput;

  constructor(
    private readonly name: string,
    asLong: boolean,
    private readonly job: Job,
  ) {
    const isHadoop = path.extname(name).toLowerCase() === '.lst';
    if (asLong && !isHadoop) throw new SortError('bad-option', '--export-long is only for a file that ends in .lst.');
    this.kind = isHadoop ? (asLong ? 'hadoop-long' : 'hadoop') : 'json';
    const output = { kind: 'file', path: name } as const;
    const isInOutput = onDisk(
      { name, role: 'output' },
      () => job.output.kind === 'parts' && isWithin(realLocation(name), realLocation(job.output.dir)),
    );
    if (isInOutput || isReplacingInput({ ...job, output })) {
      const problem = isInOutput ? 'lies in the output folder' : 'is an input';
      throw new SortError('bad-option', `${name} ${problem}. Give --export-boundaries another place.`);
    }
    this.isStream = isStream(output);
    this.staged = stageOutput(output, inputSources(job), nodeDisk);
  }

  check(reading: InputSchema): void {
    checkExportable(this.job.options, reading, this.kind);
  }

  write(report: Report): void {
    const bytes = exportBoundaries(report, this.kind);
    writeFully(nodeDisk, this.staged.create(this.name), bytes, 0);
    this.staged.commit();
  }

  discard(): void {
    this.staged.discard();
  }
}
