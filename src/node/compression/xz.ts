import { crc32 } from 'node:zlib';
import { XzReadableStream } from 'xz-decompress';
import { CHUNK_BYTES, Lookahead, type Source } from '../../engine/port';
import { CUT_OFF, UNSUPPORTED } from './unpacker';

/** A checksum of the next six bytes, those, and `YZ`. Streams and their padding are multiples of four bytes. */
const FOOTER_BYTES = 12;

// The library's streams take turns on one WebAssembly instance, so a second open file would wait for ever. Each gets its own.
const library = XzReadableStream as unknown as { _contextMutex: object; _getModuleInstance(): Promise<void> };
library._contextMutex = { acquire: () => library._getModuleInstance(), release() {} };

/** The library stops after one stream without a word, so it is handed them one by one. */
export async function* unxz(source: Source): AsyncGenerator<Uint8Array> {
  const stored = new Lookahead(source);
  do {
    const chunks = nextStream(stored);
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    };
    const reader = new XzReadableStream(new ReadableStream({ pull }, { highWaterMark: 0 })).getReader();
    for (let next; !(next = await reader.read().catch(explain)).done;) yield next.value;
  } while (await skipPadding(stored));
}

/** These codes stand for a SHA-256 check, a filter for machine code, and too large a dictionary. */
function explain(cause: Error): never {
  throw /error code [2346]$/.test(cause.message) ? new Error(UNSUPPORTED) : cause;
}

async function* nextStream(stored: Lookahead): AsyncGenerator<Uint8Array> {
  for (let isLast = false; !isLast;) {
    const ahead = await stored.peek(CHUNK_BYTES);
    if (ahead.length < FOOTER_BYTES) throw new Error(CUT_OFF);
    const view = new DataView(ahead.buffer, ahead.byteOffset, ahead.length);
    let at = 0;
    for (; at + FOOTER_BYTES <= ahead.length && !isLast; at += isLast ? FOOTER_BYTES : 4) {
      isLast =
        view.getUint16(at + 10) === 0x595a && view.getUint32(at, true) === crc32(ahead.subarray(at + 4, at + 10));
    }
    stored.skip(at);
    yield ahead.subarray(0, at);
  }
}

/** Returns whether anything follows. */
async function skipPadding(stored: Lookahead): Promise<boolean> {
  for (let ahead; (ahead = await stored.peek(4096)).length > 0;) {
    const start = ahead.findIndex((byte) => byte !== 0);
    stored.skip(start < 0 ? ahead.length : start);
    if (start >= 0) return true;
  }
  return false;
}
