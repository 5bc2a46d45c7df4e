import { SortError } from '../../base/errors';
import { TIMESTAMP } from '../../records/formats/log';
import { type Detector, Evidence } from './detector';
import { guessStamps } from './stamps';

export const logDetector: Detector = {
  format: 'log',
  label: 'sort its entries by their time',

  evidence({ sample, head, options }) {
    return head && !options.header && guessStamps(sample.lines, head.input.listed.name)
      ? Evidence.clear
      : Evidence.none;
  },

  async propose({ sample, queue }) {
    return {
      layout: { format: 'log' },
      // Logs that are merged come from different programs and months, so the first does not speak for the others.
      sample: sample.whole || queue.listed.length === 1 ? sample : await sample.withLaterInputs(queue),
      defaultField: TIMESTAMP.name,
      fields: () => ({
        known: [TIMESTAMP],
        impliedType: (field) => (field === TIMESTAMP ? 'date' : undefined),
        typeOf(field, _, values) {
          if (field === TIMESTAMP && values.length === 0 && sample.lines.length > 0) throw noStamps();
          return undefined;
        },
      }),
    };
  },
};

function noStamps(): SortError {
  const message =
    'No line starts with a time stamp, such as 2025-05-01T08:00:03Z, so there are no log entries to sort.';
  return new SortError('bad-option', message, { option: 'format' });
}
