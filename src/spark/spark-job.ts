import path from 'node:path';
import {
  counted,
  type Input,
  type Job,
  type JobContext,
  type JobOptions,
  type Output,
  parseOptions,
  type Partitioning,
  partName,
  type Platform,
  type Report,
  resolvePartitioning,
  SKIPPED_FILE,
  SortError,
  withPartitioning,
} from '../engine';
import { findScript, Journal, resolveReduction, writeLogAndReport, writeWhole } from '../engine/stages';
import { inputPaths } from '../node/staging/stage';
import { Application } from './application';
import { type Boundary, givenBoundaries } from './boundaries';
import type { Destination } from './destination';
import type { Driver, Entry } from './driver';
import { localDestination } from './local-destination';
import type { PartNote } from './notes';
import { type Guessed, type Plan, planJob } from './plan';
import { checkFiles, checkPartitioning } from './refusals';
import { remoteDestination } from './remote-destination';
import { buildSparkReport, logMerges } from './report';
import { guess, guessFromHeads, listLocal, listSources } from './sources';
import { isUri, localPath } from './uri';

/** Where a run keeps and finds its own files, on this machine. */
export interface Places {
  /** Private and temporary. */
  folder: string;
  reportDir: string;
  taskBundle: string;
}

const isRemote = (input: Input): boolean => input.kind === 'file' && isUri(input.path);

/** The steps of a job on Spark: guess, sample, sort, commit. */
export class SparkJob {
  private readonly startedAt = performance.now();
  private readonly platform: Platform;
  private readonly journal: Journal;
  private readonly output: Output & { kind: 'parts' };
  private readonly partitioning: Partitioning;
  private readonly options: JobOptions;
  private destination?: Destination;
  private guessed?: Guessed;
  private boundaries: Boundary[] = [];

  constructor(
    private readonly job: Job,
    { platform, onEvent }: JobContext,
  ) {
    if (job.output.kind !== 'parts') throw new SortError('bad-option', 'A job on Spark writes a folder of parts.');
    const given = parseOptions(job.options);
    this.output = job.output;
    this.platform = platform;
    this.partitioning = findScript(resolvePartitioning(given), platform.files);
    this.options = withPartitioning(given, this.partitioning);
    resolveReduction(this.options, this.partitioning);
    const local = (['count', 'top', 'shuffle'] as const).find((option) => given[option]);
    if (local)
      throw new SortError('bad-option', `Spark only sorts and drops repeats, so ${local} needs a job without Spark.`, {
        option: local,
      });
    this.journal = new Journal(onEvent);
  }

  /** Does all that needs no Spark, so that most refusals come before it starts. */
  async prepare(): Promise<void> {
    const { job, output, partitioning, platform } = this;
    checkPartitioning(partitioning);
    checkFiles(job.inputs.filter((input) => !isRemote(input)).flatMap((input) => listLocal(input, platform)));
    const localPaths = inputPaths(job)
      .map((name) => localPath(name) ?? name)
      .filter((name) => !isUri(name));
    if (!isUri(output.dir)) this.destination = localDestination(output, localPaths);
    if (!job.inputs.some(isRemote)) this.accept(await guess(job.inputs, this.options, platform));
  }

  async run(driver: Driver, { folder, reportDir, taskBundle }: Places): Promise<Report> {
    const { journal, options, partitioning, platform } = this;
    await this.start(driver);
    const sources = await listSources(this.job.inputs, driver, platform);
    checkFiles(sources);
    if (sources.length === 0) throw new SortError('bad-input', 'The input holds no files. Name the files to sort.');
    const destination = (this.destination ??= await remoteDestination(this.output, sources, driver, reportDir));
    const guessed = this.guessed ?? this.accept(await guessFromHeads(sources, options, driver, folder, platform));

    const plan = await planJob(options, partitioning, guessed, sources, platform);
    const application = new Application(driver, journal, sources, folder);
    await application.shipCode(taskBundle, plan);
    if (partitioning.partitioner === 'balanced' && plan.parts > 1) {
      this.boundaries = await application.sample(plan);
      plan.parts = this.boundaries.length + 1;
    }
    plan.boundaries = this.boundaries.map(({ key }) => key);
    plan.partsFolder = isUri(this.output.dir) ? undefined : localPath(destination.scratch);
    const sparksFolder = plan.partsFolder ? destination.scratch : `${destination.scratch}/parts`;
    const outcome = await application.sort(plan, destination.scratch, sparksFolder);

    journal.progress('commit', 0);
    const boundaries = this.boundaries.map(({ boundary }) => boundary);
    const elapsedMs = performance.now() - this.startedAt;
    const merges = logMerges(plan, outcome, journal);
    const report = await buildSparkReport(plan, outcome, { options, boundaries, elapsedMs, merges });
    await this.collectParts(plan, outcome.written, await driver.call('list', sparksFolder, false), destination);
    writeLogAndReport(destination.files, platform, journal.lines, report);
    await destination.commit();
    return report;
  }

  discard(): void {
    this.destination?.discard();
  }

  private accept(guessed: Guessed): Guessed {
    const { journal, partitioning } = this;
    const { reading } = guessed;
    journal.announce(reading);
    if (partitioning.partitioner === 'range') this.boundaries = givenBoundaries(reading, partitioning.boundaries);
    return (this.guessed = guessed);
  }

  private async start(driver: Driver): Promise<void> {
    const { version, application } = await driver.call('start', process.execPath);
    const [major, minor] = version.split('.').map(Number);
    if (major < 4 || (major === 4 && minor < 1)) {
      throw new SortError('spark', `This is Spark ${version}, but the job needs 4.1 or later. Use a newer one.`);
    }
    this.journal.log(`Running on Spark ${version} as ${application}`);
  }

  /** Gives Spark's files their names, and writes the parts that have no records. */
  private async collectParts(plan: Plan, written: PartNote[], found: Entry[], destination: Destination): Promise<void> {
    const files = new Map(found.map((file) => [path.posix.basename(file.name), file]));
    const numbered = new Map([...files].map(([name, file]) => [Number(/^part-(\d+)/.exec(name)?.[1]), file]));
    for (const { part, name: own, records, length } of written) {
      const name = part === plan.parts ? SKIPPED_FILE : partName(part);
      const file = own ? files.get(own) : numbered.get(part);
      if (file?.bytes !== length) {
        const problem = `An executor wrote ${length} bytes for ${name}, but ${file?.bytes ?? 'none'} arrived.`;
        throw new SortError('spark', `${problem} The output must be on a file system that every worker shares.`);
      }
      await destination.adopt(file, name);
      this.journal.log(`An executor wrote ${counted(records, 'record')}, ${length} bytes into ${name}`);
    }
    const filled = new Set(written.map(({ part }) => part));
    for (let part = 0; part < plan.parts; part++) {
      if (!filled.has(part))
        writeWhole(destination.files, this.platform, partName(part), Buffer.from(plan.head, 'base64'));
    }
  }
}
