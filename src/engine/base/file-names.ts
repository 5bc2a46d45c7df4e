/** The files of an output folder. */
export const REPORT_FILE = '_report.json';
export const LOG_FILE = '_merge.log';
export const SKIPPED_FILE = '_skipped';
export const SUCCESS_FILE = '_SUCCESS';

export function partName(partition: number): string {
  return `part-r-${String(partition).padStart(5, '0')}`;
}

export function isPartName(name: string): boolean {
  return /^part-r-\d{5}$/.test(name);
}

/** Our own files, and the `.NAME.crc` that Hadoop puts beside each. */
export function isJobFile(name: string): boolean {
  const plain = name.replace(/^\.(.+)\.crc$/, '$1');
  return isPartName(plain) || [REPORT_FILE, LOG_FILE, SKIPPED_FILE, SUCCESS_FILE].includes(plain);
}

/** What Finder, Explorer and Dolphin leave in a folder that they have shown. */
export function isDesktopFile(name: string): boolean {
  return /^(?:\.DS_Store|\._.+|\.directory|desktop\.ini|Thumbs\.db)$/i.test(name);
}

/** Whether a job that reads a folder leaves this entry out. */
export function isPassedOver(name: string): boolean {
  return /^[._]/.test(name) || isDesktopFile(name);
}
