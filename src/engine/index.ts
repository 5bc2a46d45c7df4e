// What every caller needs, and is cheap to load. The entries beside this one bring the engine's heavier parts.
export { describeFailure, type Failure, type Place, quote, SortError, toFailure } from './errors';
export type { Input, Job, JobContext, JobEvent, Output, Phase } from './job';
export { formatKeySpec, type KeySpec, parseKeySpec } from './keys/spec';
export { type JobOptions, KEY_TYPE_NAMES, type KeyTypeName, PARTITION_OPTIONS } from './options';
export { counted } from './output/counted';
export type { Field, Reading } from './reading';
export type { Report } from './report';
