import type { Place } from '../../base/errors';
import type { BatchReader } from '../../input/batch-reader';

/** Something wrong with the output, as opposed to something that keeps it from being checked. The first ends the check. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}

/** Some whole records. The batch is reused: copy what must outlive the visit. */
export type Block = Pick<BatchReader, 'batch' | 'placeOf'>;
