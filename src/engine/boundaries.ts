// The entry for checking, importing and exporting boundaries.
export {
  type BoundaryFileKind,
  checkExportable,
  exportBoundaries,
  importBoundaries,
  MAX_BOUNDARY_FILE_BYTES,
} from './partition/partition-file';
export { encodeBoundaries } from './partition/range';
export { KeyEncoder } from './records/keys/key-encoder';
