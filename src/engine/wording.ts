// The entry for counts and sizes in words, which brings nothing else along.
export { counted, formatBytes } from './base/wording';
