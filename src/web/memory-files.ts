import { type Job, SortError, SUCCESS_FILE } from '../engine';
import { Bytes, type Files, type FileStatus, type OpenFile, type Paths, type StagedOutput } from '../engine/port';

const PATHS: Paths = {
  resolve: (path) => (path.startsWith('/') ? path : `/${path}`),
  join: (folder, name) => `${folder.replace(/\/$/, '')}/${name}`,
  dirname: (path) => path.slice(0, path.lastIndexOf('/')) || '/',
  basename: (path) => path.slice(path.lastIndexOf('/') + 1),
};

/** A file system in memory, for one thread. A folder exists as long as it holds a file. */
export class MemoryFiles implements Files {
  readonly paths = PATHS;
  private readonly stored = new Map<string, { content: Bytes; version: number }>();
  private readonly opened = new Map<number, Bytes>();
  private counter = 0;

  put(path: string, content: Uint8Array | Bytes): void {
    this.stored.set(path, { content: 'view' in content ? content : Bytes.from(content), version: this.counter++ });
  }

  get(path: string): Uint8Array {
    return this.contentOf(path).content();
  }

  /** The file at `path`, or all that lie in the folder there. */
  pathsAt(path: string): string[] {
    const start = PATHS.join(path, '');
    return [...this.stored.keys()].filter((each) => each === path || each.startsWith(start));
  }

  remove(path: string): void {
    for (const each of this.pathsAt(path)) this.stored.delete(each);
  }

  tempDir(): string {
    return '/tmp';
  }

  status(path: string): FileStatus {
    const status = this.lookUp(path);
    if (status) return status;
    throw missing(path);
  }

  lookUp(path: string): FileStatus | undefined {
    const file = this.stored.get(path);
    if (file) return { kind: 'file', bytes: file.content.length, version: String(file.version) };
    return this.list(path).length > 0 ? { kind: 'folder', bytes: 0, version: '' } : undefined;
  }

  list(folder: string): string[] {
    const start = PATHS.join(folder, '');
    const below = [...this.stored.keys()].filter((path) => path.startsWith(start));
    return [...new Set(below.map((path) => path.slice(start.length).split('/')[0]))];
  }

  open(name: string): OpenFile {
    return this.register(this.contentOf(name), name, 'input');
  }

  openScratch(folder: string): OpenFile {
    return this.register(new Bytes(), folder, 'scratch');
  }

  read({ fd }: OpenFile, into: Uint8Array, at: number, length: number, position: number): number {
    const piece = this.opened
      .get(fd)!
      .content()
      .subarray(position, position + length);
    into.set(piece, at);
    return piece.length;
  }

  write({ fd }: OpenFile, bytes: Uint8Array, position: number): void {
    const content = this.opened.get(fd)!;
    content.reserve(position + bytes.length - content.length);
    content.buffer.set(bytes, position);
    content.length = Math.max(content.length, position + bytes.length);
  }

  close({ fd }: OpenFile): void {
    this.opened.delete(fd);
  }

  openStream(name: string): never {
    throw new SortError('bad-input', `There is no ${name} here. Name a file.`);
  }

  canReadAgain(): boolean {
    return true;
  }

  replacesInput({ inputs, output }: Job): boolean {
    return output.kind === 'file' && inputs.some((input) => input.kind === 'file' && input.path === output.path);
  }

  stage({ output }: Job): StagedOutput {
    if (output.kind === 'stdout') throw new SortError('bad-option', 'There is no standard output here. Name a file.');
    if (output.kind === 'parts' && !output.overwrite && this.lookUp(output.dir)) {
      throw new SortError('output-exists', `The output folder ${output.dir} already exists. Choose another.`);
    }
    const staged = new Map<OpenFile, Bytes>();
    const create = (name: string): OpenFile => {
      const content = new Bytes();
      const file = this.register(
        content,
        output.kind === 'file' ? output.path : PATHS.join(output.dir, name),
        'output',
      );
      staged.set(file, content);
      return file;
    };
    return {
      create,
      close: (file) => this.close(file),
      commit: () => {
        if (output.kind === 'parts') {
          for (const name of this.list(output.dir)) this.stored.delete(PATHS.join(output.dir, name));
          create(SUCCESS_FILE);
        }
        for (const [{ name }, content] of staged) this.put(name, content);
      },
      discard: () => staged.forEach((_, file) => this.close(file)),
    };
  }

  private contentOf(path: string): Bytes {
    const file = this.stored.get(path);
    if (file) return file.content;
    throw missing(path);
  }

  private register(content: Bytes, name: string, role: OpenFile['role']): OpenFile {
    this.opened.set(++this.counter, content);
    return { fd: this.counter, name, role };
  }
}

function missing(path: string): SortError {
  return new SortError('bad-input', `Cannot read ${path}: there is no such file or folder. Check the path.`);
}
