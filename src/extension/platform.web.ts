import { MemoryFiles } from '../web/memory-files';
import { webPlatform } from '../web/platform';

/** In the extension host, the folders of the open jobs. In a worker, what its task reads and writes. */
export const memoryFiles = new MemoryFiles();

export const platform = webPlatform(memoryFiles);
