/** Whether a part holds at least half as much again as the largest of the most even parts would. */
export function isSkewed(records: number, total: number, parts: number): boolean {
  return total > 0 && records >= 1.5 * Math.ceil(total / parts);
}
