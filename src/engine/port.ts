// The entry for those who implement a `Platform`.
export { type ByteRoutines, Bytes } from './base/bytes';
export { changedWhileRead, CHUNK_BYTES, chunksOf, ChunkSource } from './input/sources/source';
export type { Files, FileStatus, OpenFile, Paths, Source, StagedOutput } from './platform/files';
export type { Compression, Encoding, Threads } from './platform/platform';
export { useTimeLimit } from './base/time-limit';
export { Lookahead } from './input/sources/lookahead';
