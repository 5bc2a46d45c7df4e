import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type Job, type JobContext, type Report, SortError } from '../engine';
import { Driver, DriverError } from './driver';
import { explain, explainLostExecutors } from './explain';
import { findSpark, launch, type SparkSettings } from './launch';
import { SparkJob } from './spark-job';

export interface SparkRun extends SparkSettings {
  /** Takes all that Spark prints. By default a temporary file, which is kept only if Spark fails. */
  logFile?: string;
  /** A new local folder, for a copy of the report and the merge log when the output is a URI. */
  reportDir?: string;
  /** Told why nothing happens. On a busy cluster that is no failure, so the job goes on waiting. */
  onWait?: (message: string) => void;
}

const LOG_TAIL_CHARACTERS = 64 * 1024;
const WAITING = 'Spark is waiting for an executor. Check that a worker has the cores and memory that the job asks for.';

/**
 * Runs a job as a Spark application. Its input paths and its output folder may be URIs. It settles once the application
 * has ended, and rejects with a `SortError`; then nothing of the output is left.
 */
export async function runOnSpark(job: Job, spark: SparkRun, context: JobContext): Promise<Report> {
  const { signal } = context;
  const bundles = path.dirname(__filename);
  const logFile = spark.logFile ?? path.join(os.tmpdir(), `total-sort-spark-${randomBytes(6).toString('hex')}.log`);
  const logTail = (): string => fs.readFileSync(logFile, 'utf8').slice(-LOG_TAIL_CHARACTERS);
  let keepsLog = spark.logFile !== undefined;
  const sparkJob = new SparkJob(job, context);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'total-sort-spark-'));
  let driver: Driver | undefined;
  try {
    await sparkJob.prepare();
    const program = await findSpark(spark, signal);
    signal?.throwIfAborted();
    const address = path.join(folder, 'socket');
    const log = fs.openSync(logFile, 'wx', 0o600);
    try {
      const application = [path.join(bundles, 'spark-driver.py'), address];
      driver = new Driver(address, () => launch(program, spark, application, log), signal);
    } finally {
      fs.closeSync(log);
    }
    let told = false;
    driver.onWait = () => {
      const failure = explainLostExecutors(logTail(), logFile);
      if (failure) keepsLog = true;
      else if (!told) spark.onWait?.(WAITING);
      told = true;
      return failure;
    };
    const reportDir = spark.reportDir ?? path.join(folder, 'report');
    return await sparkJob.run(driver, { folder, reportDir, taskBundle: path.join(bundles, 'spark-task.js') });
  } catch (error) {
    if (signal?.aborted) throw new SortError('cancelled', 'The job was cancelled.');
    if (!(error instanceof DriverError)) throw error;
    keepsLog = true;
    throw explain(error.text ?? logTail(), logFile);
  } finally {
    const stopped = driver?.stop();
    // Before the wait, which the editor cuts short after Cancel. The driver removes what executors write meanwhile.
    sparkJob.discard();
    fs.rmSync(folder, { recursive: true, force: true });
    if (!keepsLog) fs.rmSync(logFile, { force: true });
    await stopped;
  }
}
