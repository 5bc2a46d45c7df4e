import { createBirpc } from 'birpc';
import { type JobContext, SortError } from '../../engine';
import { readBundle } from '../../web/bundles';
import { readAll, writeAll } from '../storage.web';
import { requireWebSize } from '../web-limits';
import type { RequestOf, ResultOf, TaskName } from './tasks';
import type { Port, WorkerApi, WorkerHost } from './worker';

declare const Worker: new (url: string) => Port & {
  onerror: ((event: { message?: string }) => void) | null;
  terminate(): void;
};

let workerUrl: string | undefined;

/** The extension host refuses a worker from the extension's own address, but starts one from a Blob of its text. */
async function urlOfWorker(): Promise<string> {
  const source = ['const module = {};\n', await readBundle('web.js'), '\nmodule.exports.serveJob(self);'];
  return (workerUrl ??= URL.createObjectURL(new Blob(source, { type: 'text/javascript' })));
}

/** Performs a task in a worker of its own. Cancel ends the worker at once: nothing is stored until it has finished. */
export async function performInChild<Name extends TaskName>(
  name: Name,
  request: RequestOf<Name>,
  { signal, onEvent }: JobContext,
): Promise<ResultOf<Name>> {
  const { textSize, read, written } = needsOf(request);
  requireWebSize(textSize);
  const files = (await Promise.all(read.map(readAll))).flat();
  const worker = new Worker(await urlOfWorker());
  const job = createBirpc<WorkerApi, WorkerHost>(
    { onEvent: (event) => onEvent?.(event), readBundle },
    {
      timeout: -1,
      on: (receive) => worker.addEventListener('message', ({ data }) => receive(data)),
      post: (message) => worker.postMessage(message),
    },
  );

  let stop: (reason: SortError) => void;
  const stopped = new Promise<never>((_, reject) => (stop = reject));
  const cancel = (): void => stop(new SortError('cancelled', 'The sort was cancelled.'));
  worker.onerror = ({ message = 'it did not start' }) =>
    stop(new SortError('internal', `The sorting worker failed (${message}). Its inputs are unchanged.`));
  if (signal?.aborted) cancel();
  else signal?.addEventListener('abort', cancel);

  try {
    const outcome = await Promise.race([stopped, job.perform(name, request, files)]);
    if ('failure' in outcome) throw SortError.from(outcome.failure);
    if (written) await writeAll(await Promise.race([stopped, job.filesAt(written)]));
    return outcome.result as ResultOf<Name>;
  } finally {
    signal?.removeEventListener('abort', cancel);
    worker.terminate();
  }
}

/** How much text a request holds, and the paths in the extension's storage that its task reads and writes. */
function needsOf(request: RequestOf<TaskName>): { textSize: number; read: string[]; written?: string } {
  const read = 'dir' in request ? [request.dir] : [];
  let textSize = 'text' in request ? (request.text?.length ?? 0) : 0;
  for (const input of 'inputs' in request ? request.inputs : []) {
    if (input.kind === 'file') read.push(input.path);
    if (input.kind === 'text') textSize += input.text.length;
  }
  if (!('output' in request) || request.output.kind === 'stdout') return { textSize, read };
  return { textSize, read, written: request.output.kind === 'parts' ? request.output.dir : request.output.path };
}
