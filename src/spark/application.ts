import { sum } from 'd3-array';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { counted, type Phase, SortError } from '../engine';
import { type Journal, newlineOf } from '../engine/stages';
import { balancedBoundaries, type Boundary } from './boundaries';
import { type Driver, DriverError, type Scan } from './driver';
import type { SampleNote } from './notes';
import { CUT_LINE_BYTES, fileOf, type Plan, tasksReadFiles } from './plan';
import { type Outcome, readOutcome } from './report';
import type { SourceFile } from './sources';
import { findFailure, readNote } from './wire';

/** The ending keeps it CommonJS in whatever folder an executor runs. */
const TASK_FILE = 'total-sort-task.cjs';

/** The passes of one job over its input, as Spark runs them. */
export class Application {
  constructor(
    private readonly driver: Driver,
    private readonly journal: Journal,
    private readonly sources: readonly SourceFile[],
    /** Holds what is shipped. */
    private readonly folder: string,
  ) {}

  async shipCode(taskBundle: string, { partitioning }: Plan): Promise<void> {
    await this.ship(TASK_FILE, fs.readFileSync(taskBundle));
    if (partitioning.partitioner !== 'script') return;
    await this.ship(path.basename(partitioning.script), fs.readFileSync(partitioning.script));
  }

  async sample(plan: Plan): Promise<Boundary[]> {
    const task = [TASK_FILE, 'sample', await this.ship('total-sort-sample.json', JSON.stringify(plan))];
    const lines = await this.pass('partition', plan, this.driver.call('sample', this.scanOf(plan), task));
    const samples = lines.map((line) => readNote<SampleNote>(line));
    const [drawn, records] = [sum(samples, (note) => note.drawn.length), sum(samples, (note) => note.records)];
    this.journal.log(`Spark sampled ${counted(drawn, 'key')} from ${counted(records, 'record')}`);
    return balancedBoundaries(samples, plan);
  }

  /** Leaves the parts in `folder`, or in the plan's own, under temporary names. */
  async sort(plan: Plan, scratch: string, folder: string): Promise<Outcome> {
    const { driver, journal } = this;
    const planFile = await this.ship('total-sort-plan.json', JSON.stringify(plan));
    const scan = this.scanOf(plan);
    const [map, reduce] = ['map', 'reduce'].map((kind) => [TASK_FILE, kind, planFile]);
    await this.pass('map', plan, driver.call('shuffle', scan, map, plan.parts + 2));
    const notes = await this.pass(
      'merge',
      plan,
      driver.call('write', reduce, scratch, plan.partsFolder ? null : folder, scan.newline),
    );
    const outcome = readOutcome(notes);
    for (const { block, records, bytes } of outcome.blocks) {
      journal.log(`Map ${block} sorted ${counted(records, 'record')} from ${bytes} bytes of input`);
    }
    journal.log('Spark shuffled the sorted segments to their reducers');
    return outcome;
  }

  private async ship(name: string, content: string | Buffer): Promise<string> {
    const file = path.join(this.folder, name);
    fs.writeFileSync(file, content);
    await this.driver.call('ship', pathToFileURL(file).href);
    return name;
  }

  private scanOf(plan: Plan): Scan {
    return {
      files: this.sources.map(({ path, url }, file) => ({ path, url, firstBlock: plan.files[file].firstBlock })),
      split_bytes: plan.splitBytes,
      line_bytes: CUT_LINE_BYTES,
      newline: String.fromCharCode(newlineOf(plan.reading)),
      end_block: null,
      blocks: tasksReadFiles(plan) ? plan.blocks : null,
    };
  }

  /** Shows a pass's progress, and rejects with a task's own error where there is one. */
  private async pass<Result>(phase: Phase, plan: Plan, call: Promise<Result>): Promise<Result> {
    // Sampling comes before the map here, so it has no place on the scale of a usual job.
    const show = (done: number): void => this.journal.progress(phase, phase === 'partition' ? undefined : done);
    show(0);
    this.driver.onProgress = show;
    try {
      return await call.finally(() => (this.driver.onProgress = undefined));
    } catch (error) {
      const { failure, block } = (error instanceof DriverError && findFailure(error.text ?? '')) || {};
      if (!failure) throw error;
      if (failure.place && block !== undefined) failure.place.line += await this.linesBefore(plan, block);
      throw SortError.from(failure);
    }
  }

  private async linesBefore(plan: Plan, block: number): Promise<number> {
    const scan = this.scanOf(plan);
    const file = scan.files[fileOf(plan, block)];
    return block === file.firstBlock
      ? 0
      : this.driver.call('count', { ...scan, files: [file], end_block: block, blocks: null });
  }
}
