// Boundaries as a user types them into an input box.
import * as vscode from 'vscode';
import {
  counted,
  formatKeySpec,
  type InputSchema,
  type JobOptions,
  type KeyText,
  parseBoundaryList,
  parseKeySpec,
  resolvePartitioning,
  SortError,
  toFailure,
} from '../../engine';
import { encodeBoundaries, KeyEncoder } from '../../engine/boundaries';
import { describeReading, readingOf } from '../../engine/text';
import { baseName, documentOf } from '../inputs';
import { platform } from '../platform';
import { sampleOf } from '../sample';
import { jobOptions } from '../settings';
import type { ChosenFile } from './chosen-file';

/** A key is saved as a number where that loses nothing of its spelling. */
export function asSetting(boundaries: KeyText[]): JobOptions['boundaries'] {
  return boundaries.map((key) => (Number.isFinite(Number(key)) && String(Number(key)) === key ? Number(key) : key));
}

/** Boundaries at fault in themselves are an error. Ones that only do not fit the chosen file may be meant for another. */
export async function checkBoundaries(
  typed: string,
  spread: boolean,
  file?: ChosenFile,
): Promise<vscode.InputBoxValidationMessage> {
  const severity = vscode.InputBoxValidationSeverity;
  let boundaries: KeyText[];
  try {
    boundaries = parseBoundaryList(typed);
    resolvePartitioning({ boundaries });
  } catch (error) {
    return { message: toFailure(error).message, severity: severity.Error };
  }
  if (boundaries.length === 0 || boundaries.includes('')) {
    return { message: 'A key is missing. Separate the keys with commas.', severity: severity.Error };
  }

  const faultUnder = (reading: InputSchema | undefined): string | undefined => {
    try {
      if (reading) encodeBoundaries(new KeyEncoder(reading), boundaries, spread);
      return undefined;
    } catch (error) {
      return toFailure(error).message;
    }
  };
  const own = await ownReading(boundaries).catch(ignoreBadJob);
  const active = file && (await readingOfFile(file, boundaries).catch(ignoreBadJob));
  const fault = faultUnder(active ?? own);
  if (!fault) return { message: `${counted(boundaries.length + 1, 'part')}.`, severity: severity.Info };
  return active && !faultUnder(own)
    ? { message: `${baseName(file.uri)}: ${describeReading(active)}. ${fault}`, severity: severity.Warning }
    : { message: fault, severity: severity.Error };
}

/** A job that would fail for another reason says nothing about the boundaries. */
function ignoreBadJob(error: unknown): undefined {
  if (!(error instanceof SortError)) throw error;
}

async function readingOfFile({ uri, reading }: ChosenFile, boundaries: KeyText[]): Promise<InputSchema> {
  return readingOf(await sampleOf(uri), jobOptions(documentOf(uri) ?? uri, { ...reading, boundaries }), platform);
}

/** Reads the boundaries as a table with a column for each key, under the saved keys' types and directions. */
async function ownReading(boundaries: KeyText[]): Promise<InputSchema> {
  const { keys: saved = [], locale } = jobOptions(undefined, { boundaries });
  const rows = boundaries.map((boundary) => [boundary].flat());
  const keys = Array.from({ length: Math.max(...rows.map(({ length }) => length)) }, (_, index) =>
    formatKeySpec({ ...parseKeySpec(saved[index] ?? '0'), field: String(index + 1) }),
  );
  const text = rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join('\t')).join('\n');
  const options = { format: 'csv', delimiter: 'tab', header: false, keys, locale } as const;
  return readingOf([{ kind: 'text', name: 'boundaries', text }], options, platform);
}
