/** The files of an output folder. */
export const REPORT_FILE = '_report.json';
export const LOG_FILE = '_merge.log';
export const SKIPPED_FILE = '_skipped';
export const SUCCESS_FILE = '_SUCCESS';

export function partName(partition: number): string {
  return `part-r-${String(partition).padStart(5, '0')}`;
}
