// What every caller needs, and is cheap to load. The entries beside this one bring the engine's heavier parts.
export { parseBoundaryList } from './base/boundary-text';
export { describeFailure, type Failure, type Place, printable, quote, SortError, toFailure } from './base/errors';
export {
  isDesktopFile,
  isJobFile,
  isPassedOver,
  LOG_FILE,
  partName,
  REPORT_FILE,
  SKIPPED_FILE,
  SUCCESS_FILE,
} from './base/file-names';
export { FORMAT_NAMES } from './base/format-names';
export type { InputSchema } from './base/input-schema';
export type { Input, Job, JobEvent, Output, Phase } from './base/job';
export {
  formatKeySpec,
  GNU_TYPES,
  type GnuFlag,
  hasPattern,
  type KeySpec,
  parseKeySpec,
  specOf,
} from './base/key-spec';
export { KEY_TYPE_NAMES, type KeyTypeName } from './base/key-type-names';
export type { Field, KeyText } from './base/key';
export { MAX_PARTITIONS, MAX_RECORD_BYTES } from './base/limits';
export {
  type JobOptions,
  OPTION_NAMES,
  type OptionName,
  OPTIONS,
  PARTITION_OPTIONS,
  PARTITIONER_NAMES,
  type PartitionerName,
  READING_OPTIONS,
  REDUCING_OPTIONS,
  RESOURCE_OPTIONS,
  sizeInBytes,
} from './base/options';
export { parseOptions } from './base/parse-options';
export { isSkewed, type Partitioning, resolvePartitioning, withPartitioning } from './base/partitioning';
export type { BadRecord, MergeReport, Report, StepReport } from './base/report';
export { counted, formatBytes } from './base/wording';
export type { JobContext, Platform } from './platform/platform';
export { isPosition } from './input/detect/fields';
export { compressionNamed } from './input/sources/compression';
