/** Whether a name is for Spark to resolve, as `hdfs:///logs` is. Any other is a path on this machine. */
export function isUri(name: string): boolean {
  return /^[a-z][a-z0-9+.-]+:\//i.test(name);
}

/** Hadoop's name for an absolute local path. It is not a URL: nothing in it is escaped. */
export function hadoopPath(local: string): string {
  return `file:${local}`;
}

/** The path that a name of Hadoop's stands for, if it is one on this machine. */
export function localPath(name: string): string | undefined {
  return name.startsWith('file:/') ? name.replace(/^file:\/+/, '/') : undefined;
}
