import type { Place } from '../../errors';

/** Something wrong with the output, as opposed to something that keeps it from being checked. The first ends the check. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}
