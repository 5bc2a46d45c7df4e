/** In powers of 1,024, with the units that VS Code itself uses. */
export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  const shown = power === 0 || amount >= 100 ? Math.round(amount) : Number(amount.toPrecision(3));
  return `${shown} ${['B', 'KB', 'MB', 'GB', 'TB'][power]}`;
}
