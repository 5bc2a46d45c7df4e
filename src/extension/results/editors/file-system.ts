import * as vscode from 'vscode';

/** The manifest's activation events name this too. */
export const SCHEME = 'total-sort';

/** A file as an editor gets it. */
export interface ResultFile {
  /** Roughly, for VS Code's guards against large files. */
  bytes: number;
  read(): Promise<Uint8Array>;
}

/** Shows results in editors, and refuses every change to them. A result never changes, so there is nothing to watch. */
export class ResultFileSystem implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  constructor(private readonly serve: (uri: vscode.Uri) => Promise<ResultFile>) {}

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await this.find(uri)).bytes };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return (await this.find(uri)).read();
  }

  readDirectory(): [] {
    return [];
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  private find(uri: vscode.Uri): Promise<ResultFile> {
    return this.serve(uri).catch(() => Promise.reject(vscode.FileSystemError.FileNotFound(uri)));
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
