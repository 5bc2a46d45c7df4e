import type { Disk } from '../disk';
import { printable } from '../errors';
import type { Report } from '../report';
import { LOG_FILE, REPORT_FILE } from './names';
import type { StagedOutput } from './staged-output';
import { TextFile } from './text-file';

/** Adds the log and the report to an output folder. */
export function writeLogAndReport(output: StagedOutput, disk: Disk, log: readonly string[], report: Report): void {
  const write = (name: string, text: string): void => {
    const file = new TextFile(output.create(name), disk);
    file.append(Buffer.from(`${text}\n`));
    output.close(file.file);
  };
  write(LOG_FILE, log.map(printable).join('\n'));
  write(REPORT_FILE, formatReport(report));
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
  return `{\n${fields.join(',\n')}\n}`;
}
