import path from 'node:path';
import { nodePlatform } from '../../src/node/platform';

/** Node's platform, with the worker that the set-up has built. */
export const platform = nodePlatform({ workerPath: path.resolve(import.meta.dirname, '../../dist/worker.js') });
