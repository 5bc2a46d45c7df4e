// A job's worker in a browser. It performs one task on files in memory, and is then ended by the extension host.
import { createBirpc } from 'birpc';
import { type JobEvent, toFailure } from '../../engine';
import { useBundleReader } from '../../web/bundles';
import { memoryFiles, platform } from '../platform.web';
import type { StoredFile } from '../storage.web';
import { type JobListener, type Outcome, performTask, type RequestOf, type TaskName } from './tasks';

/** Either end of the line between the host and a worker. */
export interface Port {
  postMessage(message: unknown): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
}

export interface WorkerApi {
  /** `files` are those that the task reads. */
  perform(name: TaskName, request: RequestOf<TaskName>, files: StoredFile[]): Promise<Outcome>;
  /** What the task wrote to a file or a folder. */
  filesAt(path: string): StoredFile[];
}

export interface WorkerHost extends JobListener {
  readBundle(name: string): Promise<string>;
}

export function serveJob(port: Port): void {
  const onEvent = (event: JobEvent): void => {
    if (event.kind !== 'log') void host.onEvent(event);
  };
  const api: WorkerApi = {
    perform(name, request, files) {
      for (const [path, content] of files) memoryFiles.put(path, content);
      return performTask(name, request, { platform, onEvent }).then(
        (result) => ({ result }),
        (error) => ({ failure: toFailure(error) }),
      );
    },
    // A view would be sent with all the spare room of its buffer.
    filesAt: (path) => memoryFiles.pathsAt(path).map((file) => [file, memoryFiles.get(file).slice()]),
  };
  const host = createBirpc<WorkerHost, WorkerApi>(api, {
    eventNames: ['onEvent'],
    timeout: -1,
    on: (receive) => port.addEventListener('message', ({ data }) => receive(data)),
    post: (message) => port.postMessage(message),
  });
  useBundleReader((name) => host.readBundle(name));
}
