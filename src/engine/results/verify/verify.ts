import { type Place, toFailure } from '../../base/errors';
import { SKIPPED_FILE, SUCCESS_FILE } from '../../base/file-names';
import type { Input } from '../../base/job';
import type { JobOptions } from '../../base/options';
import type { Report } from '../../base/report';
import { counted } from '../../base/wording';
import { describeReading } from '../../input/describe';
import { givenFormat } from '../../input/detect/detector';
import { storedBytes } from '../../input/open-inputs';
import { readingOf } from '../../input/read-inputs';
import { countsAgree } from '../../output/build-report';
import type { JobContext } from '../../platform/platform';
import { Folder, listFolder, type Listing, noParts } from '../folder';
import { checkAgainstHadoop, checkAgainstReport } from './checksums';
import { checkContent, type Readings } from './content';
import { OrderCheck } from './order';
import { Fault, Reader } from './reader';
import { checkReduced, isReduced } from './reduced';
import { checkTies } from './ties';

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

type Findings = Pick<Verification, 'notes' | 'records' | 'parts'>;

const MAX_NAMES_IN_NOTE = 5;

/**
 * Checks an output folder against its report and, if any are given, its inputs. `options` say how to read a folder
 * that has no report. It rejects only when it cannot check, and opens nothing but the folder's files and `inputs`.
 */
export async function verifyOutput(
  dir: string,
  inputs: Input[],
  options: JobOptions,
  context: JobContext,
): Promise<Verification> {
  const findings: Findings = { notes: [], records: 0, parts: 0 };
  try {
    const reader = new Reader(new Folder(listFolder(dir, context.platform)), context);
    return { summary: await checkFolder(reader, inputs, options, findings), ...findings };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const { message, place } = error;
    const summary = `Fault: ${place ? `${place.input}, line ${place.line}: ` : ''}${message}`;
    return { summary, fault: { message, place }, ...findings };
  }
}

/** Returns the summary of a pass, or throws a `Fault`. */
async function checkFolder(reader: Reader, inputs: Input[], options: JobOptions, findings: Findings): Promise<string> {
  const { notes } = findings;
  const { folder } = reader;
  const { report, parts } = folder.listing;
  checkListing(folder.listing);
  const hasInputs = inputs.length > 0;
  const inputBytes = storedBytes(inputs, reader.context.platform.files);
  const passesOverParts = 1 + Number(report !== undefined) + Number(hasInputs);
  const partBytes = parts.reduce((sum, name) => sum + folder.sizeOf(name), 0);
  reader.expectedBytes = inputBytes === undefined ? undefined : inputBytes + passesOverParts * partBytes;

  if (report && (options.keys?.length || givenFormat(options))) {
    notes.push('The folder is read as its report says; the given format and keys are not used.');
  }
  const readings = report
    ? { ofParts: report.reading, ofInputs: report.reading }
    : await guessReadings(folder, inputs, options, notes);
  const unique = (report?.options ?? options).unique === true;
  const orderCheck = new OrderCheck(reader, readings.ofParts, unique, report ? possibleBanners(report) : 0);
  await checkParts(reader, orderCheck, findings);
  const isChoice = hasInputs && report !== undefined && isReduced(report);
  if (isChoice) {
    const note = await checkReduced(inputs, report, reader);
    if (note) notes.push(note);
  } else if (hasInputs) {
    // A log's banners take a reading of their own, which a pipe does not allow.
    if (readings.ofInputs.format === 'log') {
      if (inputBytes === undefined) notes.push('Traces are matched to their entries only against files.');
      else reader.expectedBytes &&= reader.expectedBytes + inputBytes;
    }
    await checkContent({ ...readings, inputs, unique, records: findings.records }, reader);
  }
  // Only our own jobs promise an order of ties.
  if (hasInputs && report && orderCheck.sawTies && !unique && !isChoice) {
    reader.expectedBytes &&= reader.expectedBytes + partBytes + (inputBytes ?? 0);
    const note = orderCheck.sawOpenStamps
      ? 'The order of equal keys is not checked where a stamp alone does not tell its time.'
      : await checkTies(inputs, report, reader);
    if (note) notes.push(note);
  }

  const sorted = report?.totallyOrdered === false ? 'in order inside each part' : 'in total order';
  const order = report?.options.shuffle ? 'shuffled' : sorted;
  const against = [report && 'the report', hasInputs && 'the inputs'].filter(Boolean).join(' and ');
  const counts = `${counted(findings.records, 'record')} in ${counted(findings.parts, 'part')}`;
  return `Verified ${folder.dir}: ${counts}, ${order}${against ? `, matching ${against}` : ''}.`;
}

/**
 * How to read a folder that has no report. The inputs are the better evidence, unless there are none or they can be
 * read only once. The parts may have lost the inputs' header, as Spark's do by default.
 */
async function guessReadings(folder: Folder, inputs: Input[], options: JobOptions, notes: string[]): Promise<Readings> {
  const { parts, names, platform } = folder.listing;
  if (parts.length === 0) throw noParts(folder.dir);
  if (!names.includes(SUCCESS_FILE)) notes.push(`There is no ${SUCCESS_FILE}, so the job may not have finished.`);
  const files = parts.map((name): Input => ({ kind: 'file', path: folder.pathOf(name) }));
  const ofInputs = await readingOf(storedBytes(inputs, platform.files) ? inputs : files, options, platform);
  const ofParts = await readingOf(files, options, platform, { reading: ofInputs }).catch((error: unknown) => {
    if (!ofInputs.header || toFailure(error).code !== 'bad-input') throw error;
    return { ...ofInputs, header: false, columns: undefined, preambleLines: 0 };
  });
  notes.push(`There is no report. ${describeReading(ofParts)}.`);
  return { ofParts, ofInputs };
}

async function checkParts(reader: Reader, order: OrderCheck, findings: Findings): Promise<void> {
  const { parts, report } = reader.folder.listing;
  const empty: string[] = [];
  for (const [index, part] of parts.entries()) {
    const records = await (report ? checkReportedPart(reader, order, index, report) : order.checkPart(part, true));
    if (!report) await checkAgainstHadoop(part, reader);
    if (records === 0) empty.push(part);
    findings.records += records;
    findings.parts++;
  }
  if (empty.length === 0) return;
  const named = empty.slice(0, MAX_NAMES_IN_NOTE).join(', ');
  const more = empty.length > MAX_NAMES_IN_NOTE ? ` and ${empty.length - MAX_NAMES_IN_NOTE} more` : '';
  findings.notes.push(`${named}${more} ${empty.length > 1 ? 'are' : 'is'} empty.`);
}

async function checkReportedPart(reader: Reader, order: OrderCheck, index: number, report: Report): Promise<number> {
  const part = reader.folder.listing.parts[index];
  const records = await order.checkPart(part, report.totallyOrdered).catch((error: unknown) => {
    // The job read these very records, so a part that no longer reads that way has been damaged.
    const { code, message, place } = toFailure(error);
    throw code === 'bad-input' || code === 'ambiguous' ? new Fault(message, place) : error;
  });
  const expected = report.parts[index];
  // A log without a single stamp is one record, which in the output reads as the tail of the entry above.
  if (records > expected.records || records < expected.records - possibleBanners(report)) {
    throw new Fault(
      `${reader.folder.pathOf(part)} has ${counted(records, 'record')}, but the report says ${expected.records}.`,
    );
  }
  await checkAgainstReport(expected, reader);
  return expected.records;
}

/** Any log may start with lines that have no stamp. */
function possibleBanners({ reading, inputs }: Report): number {
  return reading.format === 'log' ? inputs.length : 0;
}

/** Checks that records lie in regular files, and that the folder has what its report speaks of and no other parts. */
function checkListing({ dir, names, parts, files, report, platform }: Listing): void {
  const refuse = (name: string | undefined, problem: string): void => {
    if (name !== undefined) throw new Fault(`${platform.files.paths.join(dir, name)} ${problem}.`);
  };
  const present = new Set(names);
  const odd = [...parts, SKIPPED_FILE].find((name) => present.has(name) && !files.has(name));
  refuse(odd, 'is not a regular file');
  if (!report) return;

  const { records } = report;
  const reported = new Set(report.parts.map(({ name }) => name));
  const needed = [...reported, SUCCESS_FILE, ...(records.skipped > 0 ? [SKIPPED_FILE] : [])];
  const missing = needed.find((name) => !present.has(name));
  refuse(missing, 'is missing');
  const extra = parts.find((name) => !reported.has(name));
  refuse(extra, 'is not in the report');

  const inParts = report.parts.reduce((sum, part) => sum + part.records, 0);
  if (!countsAgree(records) || records.written !== inParts) {
    throw new Fault(`The counts in the report of ${dir} do not add up.`);
  }
}
