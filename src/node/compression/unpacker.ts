import type { Source } from '../../engine/port';

/**
 * Yields the content of every stream in `source`, in chunks that it may overwrite once it is asked for the next. It throws
 * at damage, with the message `CUT_OFF` at an early end.
 */
export type Unpacker = (source: Source) => AsyncGenerator<Uint8Array>;

/** Also zlib's own words. */
export const CUT_OFF = 'unexpected end of file';

/** The message for sound data that the library cannot read. */
export const UNSUPPORTED = 'unsupported';
