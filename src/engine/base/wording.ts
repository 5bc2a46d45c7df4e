/** "12,000". `toLocaleString` would load ICU's data, which takes longer than a small job. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 record", "12,000 records". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** In powers of 1,024, with the units that VS Code itself uses. */
export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  const shown = power === 0 || amount >= 100 ? Math.round(amount) : Number(amount.toPrecision(3));
  return `${shown} ${['B', 'KB', 'MB', 'GB', 'TB'][power]}`;
}
