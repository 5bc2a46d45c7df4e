// The entry for work on an editor's text, which needs no job.
export { Column } from './bytes';
export { readingOptions } from './input/describe';
export { createFormat } from './input/formats';
export { isPosition } from './input/guess/fields';
export { type ColumnPreview, previewColumns } from './input/preview';
export { type OrderedRecords, orderItems, orderRecords } from './order-items';
export { Batch } from './sort/batch';
