// The entry for showing an output folder.
export { loadEncoding } from './input/sources/encoding';
export { Axis, type ChartView, type PlacedKey } from './results/axis';
export { Census } from './results/census';
export { openFolder, type OpenFolderOptions } from './results/open-folder';
export { joinedText, OutputFolder, type PartView } from './results/output-folder';
export { encodeFound } from './results/spelled-keys';
export { type ScriptTrial, type TrialResult, tryScript } from './results/try-script';
