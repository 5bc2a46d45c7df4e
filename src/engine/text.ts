// The entry for work on an editor's text, and for a look at an input, which need no job.
export { Column } from './base/bytes';
export { describeReading, readingOptions } from './input/describe';
export { isPosition } from './input/detect/fields';
export { type OrderedRecords, orderItems, orderRecords } from './input/order-records';
export { type ColumnPreview, previewColumns } from './input/preview';
export { readingOf } from './input/read-inputs';
export { createFormat } from './records/formats/create-format';
export { Batch } from './records/sort/batch';
