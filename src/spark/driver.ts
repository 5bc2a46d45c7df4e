import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import readline from 'node:readline';

/** A file or folder as Hadoop sees it. `name` is a qualified path, and `url` that path with escapes. */
export interface Entry {
  name: string;
  url: string;
  bytes: number;
  isFile: boolean;
}

/** The lines that a task gets. With `end_block`, only those before that block. */
export interface Scan {
  files: { path: string; url: string; firstBlock: number }[];
  split_bytes: number;
  line_bytes: number;
  newline: string;
  end_block: number | null;
  /** How many blocks there are, if tasks are to get only their numbers. */
  blocks: number | null;
}

/** The methods of driver.py. `task` is the arguments for Node, the first being a shipped file. */
interface Calls {
  start(localNode: string): { version: string; application: string };
  ship(url: string): void;
  sample(scan: Scan, task: string[]): string[];
  count(scan: Scan): number;
  shuffle(scan: Scan, task: string[], reducers: number): void;
  /** Writes the tasks' text into `folder`, if any, and returns the notes. The driver removes `scratch` when it ends. */
  write(task: string[], scratch: string, folder: string | null, newline: string): string[];
  /** What a pattern matches, or what a folder holds. */
  list(name: string, glob: boolean): Entry[];
  qualify(name: string): { name: string; exists: boolean };
  /** Copies the start of a file, inflated, to this machine. */
  fetch(name: string, length: number, local: string): void;
  upload(local: string, name: string): void;
  rename(old: string, name: string): boolean;
}

interface Reply {
  result?: unknown;
  error?: string;
  progress?: number;
  /** With `progress`: whether an executor has taken any of the tasks at hand. */
  started?: boolean;
}

/** What Spark raised, in full. Without `text` it has ended, and only its log can say why. */
export class DriverError extends Error {
  constructor(readonly text?: string) {
    super('Spark failed.');
  }
}

/** How long Spark has to stop its executors and clean up. */
const STOP_MS = 30_000;
/** Progress comes twice a second. Spark's own warning, which only its log gets, also comes after 15 s. */
const REPLIES_BEFORE_WAIT = 30;

/**
 * A running driver.py. It ends its application when the connection closes, so it never outlives this process, however
 * that ends.
 */
export class Driver {
  /** Told the finished share of the tasks at hand. */
  onProgress?: (done: number) => void;
  /** Told again and again until the application's first task starts. An error that it returns ends the call at hand. */
  onWait?: () => Error | undefined;
  private progressReplies = 0;
  private socket?: net.Socket;
  private onReply?: (reply: Reply) => void;
  private readonly server = net.createServer();
  private readonly connected = once(this.server, 'connection');
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;
  private readonly interrupted: Promise<never>;
  private interrupt!: (error: Error) => void;

  /** `address` is a socket's path, in a folder that only this user can enter. The driver removes that when it ends. */
  constructor(address: string, launch: () => ChildProcess, signal?: AbortSignal) {
    this.child = launch();
    this.server.listen(address).once('connection', (socket) => this.attach(socket));
    this.exited = once(this.child, 'exit').catch((error: Error) => error.message);
    this.interrupted = new Promise((_, reject) => {
      this.interrupt = reject;
      void this.exited.then((cause) => reject(new DriverError(typeof cause === 'string' ? cause : undefined)));
      signal?.addEventListener('abort', () => reject(new DriverError()));
    });
    for (const promise of [this.connected, this.interrupted]) promise.catch(() => {});
  }

  /** One call at a time. */
  async call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    await Promise.race([this.interrupted, this.connected]);
    const replied = new Promise<Reply>((resolve) => (this.onReply = resolve));
    this.socket?.write(`${JSON.stringify([name, args])}\n`);
    const { result, error } = await Promise.race([this.interrupted, replied]);
    if (error !== undefined) throw new DriverError(error);
    return result as ReturnType<Calls[Name]>;
  }

  /** Ends the application, and resolves once `spark-submit` is gone. */
  async stop(): Promise<void> {
    this.onProgress = undefined;
    this.server.close();
    if (this.socket) this.socket.end();
    else this.kill('SIGTERM');
    const timer = setTimeout(() => this.kill('SIGKILL'), STOP_MS);
    await this.exited;
    clearTimeout(timer);
    this.socket?.destroy();
  }

  private attach(socket: net.Socket): void {
    this.socket = socket;
    const lines = readline.createInterface(socket);
    // A broken connection means that the driver has died, which its exit reports.
    for (const emitter of [socket, lines] as NodeJS.EventEmitter[]) emitter.on('error', () => {});
    lines.on('line', (line) => {
      // A driver that dies in mid-reply leaves half a line.
      const reply = line.endsWith('}') ? (JSON.parse(line) as Reply) : undefined;
      if (reply?.progress !== undefined) this.progressed(reply.progress, reply.started);
      else if (reply) this.onReply?.(reply);
    });
  }

  private progressed(done: number, started?: boolean): void {
    if (started) this.onWait = undefined;
    const error = ++this.progressReplies % REPLIES_BEFORE_WAIT === 0 && this.onWait?.();
    if (error) this.interrupt(error);
    this.onProgress?.(done);
  }

  private kill(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, signal);
  }
}
