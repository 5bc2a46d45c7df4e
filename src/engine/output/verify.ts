import fs from 'node:fs';
import path from 'node:path';
import { onDisk } from '../disk-io';
import { type Place, SortError } from '../errors';
import { describeReading } from '../input/describe';
import { openInputs, storedBytes } from '../input/open-inputs';
import type { Input, JobContext } from '../job';
import type { JobOptions } from '../options';
import type { Reading } from '../reading';
import type { Report } from '../report';
import { checkAgainstHadoop, checkAgainstReport, hadoopChecksumsOf } from './checks/checksums';
import { checkContent } from './checks/content';
import { Fault } from './checks/fault';
import { type Identity, OrderCheck } from './checks/order';
import { fileInputs, Reader } from './checks/reader';
import { counted } from './counted';
import { SKIPPED_FILE, SUCCESS_FILE } from './names';
import { statusOf } from './places';
import { readReport } from './read-report';

export interface Verification {
  /** The outcome in a sentence or two, with the fault's place. */
  summary: string;
  /** The first one found. Without it, the folder passed. */
  fault?: { message: string; place?: Place };
  notes: string[];
  /** How much was found in order. */
  records: number;
  parts: number;
}

const MAX_NAMES_IN_NOTE = 5;

/**
 * Checks an output folder against its report and, if any are given, its inputs. `options` say how to read a folder
 * that has no report. It rejects only when it cannot check, and opens nothing but the folder's files and `inputs`.
 */
export async function verifyOutput(
  dir: string,
  inputs: Input[],
  options: JobOptions,
  context: JobContext = {},
): Promise<Verification> {
  const check = new FolderCheck(dir, inputs, options, new Reader(context));
  try {
    return { summary: await check.run(), ...check.findings };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const { message, place } = error;
    const summary = `Fault: ${place ? `${place.input}, line ${place.line}: ` : ''}${message}`;
    return { summary, fault: { message, place }, ...check.findings };
  }
}

class FolderCheck {
  readonly findings = { notes: [] as string[], records: 0, parts: 0 };
  private readonly names: string[];
  private readonly parts: string[];
  private readonly report?: Report;

  constructor(
    private readonly dir: string,
    private readonly inputs: Input[],
    private readonly options: JobOptions,
    private readonly reader: Reader,
  ) {
    if (statusOf(dir)?.isDirectory() === false) {
      throw new SortError('bad-input', `${dir} is not a folder. Name the folder that holds the parts.`);
    }
    this.names = onDisk({ name: dir, role: 'input' }, () => fs.readdirSync(dir));
    const numberOf = (name: string): number => Number(/\d+/.exec(name));
    this.parts = this.names
      .filter((name) => /^part-(?:[mr]-)?\d/.test(name))
      .sort()
      .sort((a, b) => numberOf(a) - numberOf(b))
      .map((name) => path.join(dir, name));
    this.report = readReport(dir);
  }

  /** Returns the summary of a pass, or throws a `Fault`. */
  async run(): Promise<string> {
    const { report, inputs, parts, findings } = this;
    const inputBytes = storedBytes(inputs);
    this.checkListing();
    const readings = 1 + Number(report !== undefined) + Number(inputs.length > 0);
    const partBytes = storedBytes(fileInputs(parts)) ?? 0;
    this.reader.expectedBytes = inputBytes === undefined ? undefined : inputBytes + readings * partBytes;

    const reading = report?.reading ?? (await this.guessReading());
    const unique = identityOf(report?.options ?? this.options);
    await this.checkParts(reading, unique);
    if (inputs.length > 0) {
      const skipped = this.names.includes(SKIPPED_FILE) ? path.join(this.dir, SKIPPED_FILE) : undefined;
      const { records } = findings;
      await checkContent({ inputs, parts, skipped, reading, unique, records, foreign: !report }, this.reader);
    }

    const order = report?.totallyOrdered === false ? 'in order inside each part' : 'in total order';
    const against = [report && 'the report', inputs.length > 0 && 'the inputs'].filter(Boolean).join(' and ');
    const counts = `${counted(findings.records, 'record')} in ${counted(findings.parts, 'part')}`;
    return `Verified ${this.dir}: ${counts}, ${order}${against ? `, matching ${against}` : ''}.`;
  }

  private checkListing(): void {
    const { dir, names, parts, report } = this;
    const finished = names.includes(SUCCESS_FILE);
    const special = [...parts, path.join(dir, SKIPPED_FILE)].find((file) => statusOf(file)?.isFile() === false);
    if (special) throw new Fault(`${special} is not a regular file.`);
    if (!report) {
      if (parts.length === 0) {
        throw new SortError('bad-input', `${dir} holds no part files. Name the folder that a job wrote.`);
      }
      if (!finished) this.findings.notes.push(`There is no ${SUCCESS_FILE}, so the job may not have finished.`);
      return;
    }
    const expected = report.parts.map(({ name }) => path.join(dir, name));
    const missing = expected.find((part) => !parts.includes(part));
    const extra = parts.find((part) => !expected.includes(part));
    if (missing) throw new Fault(`${missing} is missing.`);
    if (extra) throw new Fault(`${extra} is not in the report.`);
    if (!finished) throw new Fault(`${path.join(dir, SUCCESS_FILE)} is missing.`);
    if (report.records.skipped > 0 && !names.includes(SKIPPED_FILE)) {
      throw new Fault(`${path.join(dir, SKIPPED_FILE)} is missing.`);
    }
    const { read, written, skipped, duplicates } = report.records;
    const inParts = report.parts.reduce((sum, part) => sum + part.records, 0);
    if (read !== written + skipped + duplicates || written !== inParts) {
      throw new Fault(`The counts in the report of ${dir} do not add up.`);
    }
    if (this.options.keys ?? this.options.format) {
      this.findings.notes.push('The folder is read as its report says; the reading options are not used.');
    }
  }

  private async guessReading(): Promise<Reading> {
    const source = await openInputs(fileInputs(this.parts), this.options, this.reader.disk);
    source.close();
    this.findings.notes.push(`There is no report. ${describeReading(source.reading)}`);
    return source.reading;
  }

  private async checkParts(reading: Reading, unique: Identity | undefined): Promise<void> {
    const { report, reader, findings } = this;
    const order = new OrderCheck(reading, unique);
    const empty: string[] = [];
    for (const [index, part] of this.parts.entries()) {
      const records = await order.checkPart(part, report?.totallyOrdered ?? true, reader).catch((error: unknown) => {
        // The job read these very records, so a part that no longer reads that way has been damaged.
        const isDamage = report && error instanceof SortError && ['bad-input', 'ambiguous'].includes(error.code);
        throw isDamage ? new Fault(error.message, error.failure.place) : error;
      });
      const sums = report ? undefined : hadoopChecksumsOf(part);
      if (sums) await checkAgainstHadoop(part, sums, reader);
      const expected = report?.parts[index];
      if (expected) {
        // A log without a single stamp is one record, which in the output reads as the tail of the entry above.
        const absorbed = reading.format === 'log' ? report.inputs.length : 0;
        if (records > expected.records || records < expected.records - absorbed) {
          throw new Fault(`${part} has ${counted(records, 'record')}, but the report says ${expected.records}.`);
        }
        await checkAgainstReport(part, expected, reader);
      }
      if (records === 0) empty.push(path.basename(part));
      findings.records += expected?.records ?? records;
      findings.parts++;
    }
    if (empty.length === 0) return;
    const more = empty.length > MAX_NAMES_IN_NOTE ? ` and ${empty.length - MAX_NAMES_IN_NOTE} more` : '';
    findings.notes.push(
      `${empty.slice(0, MAX_NAMES_IN_NOTE).join(', ')}${more} ${empty.length > 1 ? 'are' : 'is'} empty.`,
    );
  }
}

function identityOf({ unique, keys }: JobOptions): Identity | undefined {
  if (unique !== true) return undefined;
  return keys?.length ? 'key' : 'record';
}
