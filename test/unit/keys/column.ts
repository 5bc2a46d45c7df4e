import { guessKey } from '../../../src/engine/records/keys/guess';
import { keyOf } from '../../fuzz/key-contract';

/** Sorts values as a job would, guessing from `sample`. Unreadable ones are set apart. */
export function sortColumn(values, hints = {}, sample = values) {
  const { type, spelling } = guessKey(sample, { type: 'auto', ...hints });
  const keyed = values.map((value) => ({ value, key: keyOf(type, value, spelling) }));
  const sorted = keyed.filter(({ key }) => key).sort((a, b) => Buffer.compare(a.key, b.key));
  return {
    type,
    sorted: sorted.map(({ value }) => value),
    unreadable: keyed.filter(({ key }) => !key).map(({ value }) => value),
  };
}

/** The values in the order that they sort into from back to front, so that equal keys show as a fault. */
export function resorted(values, hints = {}) {
  return sortColumn(values.toReversed(), hints).sorted;
}

export function failureOf(work) {
  try {
    work();
  } catch (error) {
    return error.failure;
  }
  return undefined;
}
