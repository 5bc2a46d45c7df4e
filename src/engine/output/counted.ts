/** "1 record", "12,000 records". `toLocaleString` would load ICU's data, which takes longer than a small job. */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}
