/** The limits that docs/promises.md states. Input past one is refused. */
export const MAX_RECORD_BYTES = 64 * 2 ** 20;
/** Under `unique`, of the records with one key that the splits hold between them, each without its own repeats. */
export const MAX_TIE_BYTES = 2 ** 30;
export const MAX_JSON_DEPTH = 1000;
export const MAX_PARTITIONS = 1000;
export const MAX_THREADS = 64;
