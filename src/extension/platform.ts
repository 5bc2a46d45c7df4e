/** The system that the extension's own calls into the engine run on. */
export { nodeDisk as platform } from '../engine/disk';
