import path from 'node:path';
import { nodePlatform } from '../../src/node/platform';

const node = nodePlatform({ workerPath: path.resolve(import.meta.dirname, '../../dist/worker.js') });

/** Node's platform, with the worker that the set-up has built, and as many threads as a test asks for on any machine. */
export const platform = { ...node, threads: { ...node.threads, available: 8 } };
