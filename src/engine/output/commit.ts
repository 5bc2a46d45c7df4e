import { encodeUtf8 } from '../base/bytes';
import { printable } from '../base/errors';
import { LOG_FILE, REPORT_FILE } from '../base/file-names';
import type { Report } from '../base/report';
import type { StagedOutput } from '../platform/files';
import type { Platform } from '../platform/platform';

/** Adds a small file to an output folder. */
export function writeWhole(output: StagedOutput, { files }: Platform, name: string, content: Uint8Array): void {
  const file = output.create(name);
  files.write(file, content, 0);
  output.close(file);
}

/** What an output folder gets last, before its commit. */
export function writeLogAndReport(
  output: StagedOutput,
  platform: Platform,
  log: readonly string[],
  report: Report,
): void {
  writeWhole(output, platform, LOG_FILE, encodeUtf8(`${log.map(printable).join('\n')}\n`));
  writeWhole(output, platform, REPORT_FILE, encodeUtf8(formatReport(report)));
}

function toJson(value: unknown): string {
  return printable(JSON.stringify(value));
}

/** A line for each field and for each entry of a list: readable, and a fraction of the size of full indentation. */
function formatReport(report: Report): string {
  const fields = Object.entries(report).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const isTable = Array.isArray(value) && typeof value[0] === 'object';
    const text = isTable ? `[\n${value.map((entry) => `    ${toJson(entry)}`).join(',\n')}\n  ]` : toJson(value);
    return [`  "${name}": ${text}`];
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}
