import { SortError } from '../../base/errors';
import { isBlank, skipBlanks } from '../../base/search';
import { type FieldLocator, prepareValues } from './format';
import { skipCharacters } from './record-parts';

/** Finds a cell, without its padding, in lines whose columns start at the same characters. */
export function alignedLocator(cellStarts: readonly number[], position: number): FieldLocator {
  const [from, to] = [position - 1, position].map((column) => cellStarts.at(column) ?? Infinity);
  return (records, values) => {
    prepareValues(records, values);
    const { buffer } = records.bytes;
    for (let i = 0; i < records.count; i++) {
      const rowStart = records.start[i];
      const rowEnd = records.end[i];
      const left = skipCharacters(buffer, rowStart, rowEnd, from);
      let right = skipCharacters(buffer, rowStart, rowEnd, to);
      if (cutsWord(buffer, rowStart, left, rowEnd) || cutsWord(buffer, rowStart, right, rowEnd)) {
        const message =
          'This line does not keep to the columns of the header. Name the field by the position of its word.';
        throw new SortError('bad-option', message, { option: 'keys', offset: rowStart });
      }
      values.start[i] = skipBlanks(buffer, left, right);
      while (right > values.start[i] && isBlank(buffer[right - 1])) right--;
      values.end[i] = right;
    }
  };
}

export function alignedCells(line: string, cellStarts: readonly number[]): string[] {
  return cellStarts.map((start, column) => line.slice(start, cellStarts.at(column + 1)).trim());
}

function cutsWord(buffer: Uint8Array, start: number, at: number, end: number): boolean {
  return at > start && at < end && !isBlank(buffer[at - 1]) && !isBlank(buffer[at]);
}
