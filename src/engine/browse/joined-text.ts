import { loadEncoder } from '../input/encoding';
import { createFormat } from '../input/formats';
import type { OutputFolder } from './output-folder';

/** The parts as the one file that the job would have written: the byte order mark and a table's header come once. */
export async function* joinedText(folder: OutputFolder): AsyncGenerator<Uint8Array> {
  const { reading } = folder;
  const blankLine = new TextEncoder().encode(createFormat(reading).blankLineBetween ? reading.eol : '');
  const between = (await loadEncoder(reading))?.(blankLine) ?? blankLine;
  let hasRecords = false;
  for (const [index, name] of folder.recordFiles().entries()) {
    const body = await folder.reader(name).bodyOffset();
    const isFilled = body < folder.sizeOf(name);
    if (hasRecords && isFilled) yield between;
    hasRecords ||= isFilled;
    yield* folder.read(name, index === 0 ? 0 : body);
  }
}
