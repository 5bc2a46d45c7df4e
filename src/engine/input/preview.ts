import { isJson } from '../base/format-names';
import type { InputSchema } from '../base/input-schema';
import type { Input } from '../base/job';
import type { Field } from '../base/key';
import type { KeyTypeName } from '../base/key-type-names';
import type { JobOptions } from '../base/options';
import type { Platform } from '../platform/platform';
import { guessType } from '../records/keys/guess';
import { guessReading } from './detect/detect';
import { WHOLE_RECORD } from './detect/fields';
import { withEarlierLayout } from './earlier-output';
import { InputQueue } from './sources/input-queue';
import { listInputs } from './sources/list';

export interface ColumnPreview {
  /** As a key names it. */
  field: string;
  type: KeyTypeName;
  /** A few distinct values. */
  samples: string[];
}

const MAX_COLUMNS = 500;
const WORDS = 12;

/** The fields that a user can sort by, in the order that records hold them. Keys in `options` play no part. */
export async function previewColumns(
  inputs: readonly Input[],
  options: JobOptions,
  platform: Platform,
): Promise<{ reading: InputSchema; columns: ColumnPreview[] }> {
  const queue = new InputQueue(listInputs(inputs, platform.files), { platform, encoding: options.encoding });
  try {
    const { reading, records, fields } = await guessReading(
      queue,
      { ...(await withEarlierLayout(inputs, options, platform.files)), keys: undefined, hashField: undefined },
      { replacing: true },
    );
    const preview = (field: Field): ColumnPreview => {
      const values = records.values(field, 100);
      return { field: field.name, type: guessType(values), samples: [...new Set(values.filter(Boolean))].slice(0, 5) };
    };
    const columns = fields.slice(0, MAX_COLUMNS).map(preview);
    if (reading.format !== 'log' && columns.length > 0) return { reading, columns };

    const words = Array.from({ length: WORDS }, (_, index) => preview({ name: `${index + 1}`, position: index + 1 }));
    const present = words.filter(({ samples }) => samples.length > 0);
    const worthListing = !isJson(reading.format) && present.length > 1;
    return { reading, columns: [...columns, preview(WHOLE_RECORD), ...(worthListing ? present : [])] };
  } finally {
    queue.close();
  }
}
