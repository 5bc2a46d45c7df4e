/** The limits that docs/promises.md states. Input past one is refused. */
export const MAX_RECORD_BYTES = 64 * 2 ** 20;
export const MAX_JSON_DEPTH = 1000;
export const MAX_PARTITIONS = 1000;
export const MAX_THREADS = 64;
