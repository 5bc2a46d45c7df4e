import { nodePlatform } from '../node/platform';

/** The system that the extension's own calls into the engine run on. */
export const platform = nodePlatform();
