import os from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';
import zlib from 'node:zlib';
import { type Platform, SortError } from '../engine';
import type { ByteRoutines, Encoding } from '../engine/port';
import { decompress } from './compression/decompress';
import { type Disk, errnoOf, nodeDisk } from './disk';
import { nodeFiles } from './files';
import { realLocation } from './staging/places';
import { type ThreadOptions, workerThreads } from './threads';

export interface NodeOptions extends ThreadOptions {
  /** The system calls of the calling thread. Tests inject faults here, with `threads: 1`. */
  disk?: Disk;
}

export function nodePlatform({ disk = nodeDisk, ...threadOptions }: NodeOptions = {}): Platform {
  return {
    files: nodeFiles(disk),
    threads: workerThreads(threadOptions),
    byteRoutines: BUFFER_ROUTINES,
    timeLimit,
    memoryBytes: () => Math.min(os.totalmem(), process.constrainedMemory() || Infinity),
    pause: () => setImmediate(),
    crc32,
    decompress,
    inflate: (bytes, maxOutputLength) => zlib.unzipSync(bytes, { maxOutputLength }),
    loadEncoding,
    importScript: async (script) => (await import('./import-script')).importScript(script),
    scriptNames: (script) => [pathToFileURL(realLocation(script)).href, realLocation(script)],
  };
}

/** Buffer's methods take any byte array. */
const { fill, indexOf } = Buffer.prototype as {
  fill: (this: Uint8Array, pattern: Uint8Array, start: number, end: number) => void;
  indexOf: (this: Uint8Array, byte: number, from: number) => number;
};

const BUFFER_ROUTINES: ByteRoutines = {
  // `set` moves shared memory a byte at a time unless both sides are aligned alike (320 µs a MiB). `fill` with a pattern
  // as long as its range is a plain memcpy (28 µs).
  copy: (source, target, at) => fill.call(target, source, at, at + source.length),
  indexOf: (bytes, byte, from) => indexOf.call(bytes, byte, from),
};

let knowsProcessor = false;

function crc32(bytes: Uint8Array, earlier: number): number {
  // zlib looks for the processor's own instruction, which is five times as fast, only when it first compresses.
  knowsProcessor ||= Boolean(zlib.deflateRawSync(''));
  return zlib.crc32(bytes, earlier);
}

let caller: vm.Context | undefined;

function timeLimit(work: () => void, ms: number): boolean {
  // A listener for Ctrl+C could not run until `work` has ended.
  const options = { timeout: Math.ceil(ms), breakOnSigint: process.listenerCount('SIGINT') > 0 };
  try {
    vm.runInContext('work()', Object.assign((caller ??= vm.createContext()), { work }), options);
    return true;
  } catch (cause) {
    if (errnoOf(cause) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    if (errnoOf(cause) !== 'ERR_SCRIPT_EXECUTION_INTERRUPTED') throw cause;
    process.emit('SIGINT', 'SIGINT');
    throw new SortError('cancelled', 'The job was cancelled.');
  }
}

async function loadEncoding(name: string): Promise<Encoding | undefined> {
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(name)) return undefined;
  return {
    encode: (text) => iconv.encode(text, name),
    decoder() {
      const decoder = iconv.getDecoder(name, { stripBOM: false });
      return { write: (bytes) => decoder.write(Buffer.from(bytes)), end: () => decoder.end() };
    },
  };
}
