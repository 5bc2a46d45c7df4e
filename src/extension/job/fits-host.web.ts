import type { Job } from '../../engine';

/** The most that is sorted in place in the extension host. */
export const HOST_BYTES = 32 * 1024;

/** Every job runs in a worker, which is the one way by which its output gets into the storage. */
export const fitsHost: (job: Job) => Promise<boolean> = () => Promise.resolve(false);
