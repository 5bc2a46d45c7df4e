import { Batch, Column, createFormat } from '../../engine/text';
import { type Field, type InputSchema, SortError } from '../../engine';

/** The field of a line whose value the cursor is in, or else just before. Undefined if the line is no whole record. */
export function fieldAt(line: string, character: number, reading: InputSchema, fields: Field[]): Field | undefined {
  const batch = new Batch();
  const utf8 = new TextEncoder();
  const record = utf8.encode(line);
  batch.add(record);
  const cursor = utf8.encode(line.slice(0, character)).length;
  const format = createFormat(reading);

  let nearest: { field: Field; end: number } | undefined;
  // A value that needed unescaping lies behind the record, and is only known to follow the one before it.
  let displaced: Field | undefined;
  for (const field of fields.filter(({ position, path }) => position || path)) {
    const values = new Column(batch.records.bytes);
    try {
      format.locator(field)(batch.records, values);
    } catch (error) {
      if (error instanceof SortError) return undefined;
      throw error;
    }
    const [[start], [end]] = [values.start, values.end];
    if (end > record.length) displaced = field;
    else if (end < cursor) displaced = undefined;
    else if (end < (nearest?.end ?? Infinity)) {
      nearest = { field: displaced && cursor < start - 1 ? displaced : field, end };
    }
  }
  return nearest?.field ?? displaced;
}
