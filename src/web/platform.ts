import { Inflate } from 'pako/lib/inflate.js';
import { type Platform, SortError } from '../engine';
import { Bytes } from '../engine/port';
import { crc32 } from './crc32';
import type { MemoryFiles } from './memory-files';

/** A browser does not tell how much a page may take. */
const MEMORY_BYTES = 2 ** 30;

/** One thread, and plain UTF-8 in memory. */
export function webPlatform(files: MemoryFiles): Platform {
  return {
    files,
    memoryBytes: () => MEMORY_BYTES,
    pause,
    crc32,
    decompress(kind, _, name) {
      throw new SortError('bad-input', `${name} is compressed with ${kind}. In the browser, unpack it first.`);
    },
    inflate,
    loadEncoding(name) {
      const message = `In the browser, the editor decodes each file, so Total Sort cannot read one as ${name}.`;
      return Promise.reject(new SortError('bad-option', message, { option: 'encoding' }));
    },
    importScript: () => Promise.reject(new Error('a script does not run in the browser')),
    scriptNames: () => [],
  };
}

/** A timer would wait 4 ms, and far longer in a tab that is hidden. */
function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(undefined);
  });
}

function inflate(bytes: Uint8Array, maxBytes: number): Uint8Array {
  const inflated = new Bytes();
  const stream = new Inflate();
  stream.onData = (chunk) => {
    if (inflated.length + chunk.length > maxBytes) throw new Error('The stream is too long.');
    inflated.append(chunk);
  };
  // Told that these are the last bytes, it would take a stream that is cut off for one that has ended.
  if (!stream.push(bytes, false) || !stream.ended) throw new Error('The stream is damaged.');
  return inflated.content();
}
