import { SortError } from '../engine';

const MAX_CAUSE_CHARACTERS = 400;
const MAX_LOST_EXECUTORS = 4;
const SHIP_NODE = 'Install Node 20.15 or later on the workers, or ship it and name it in spark.totalSort.node.';

/** Failures whose own wording hides the cause or the remedy. The first that matches counts. */
const KNOWN: [RegExp, (found: string) => string][] = [
  [
    /Cannot run program "([^"]*python[^"]*)"/,
    (name) => `Spark cannot run ${name}. Install Python, or set PYSPARK_PYTHON.`,
  ],
  [/Cannot run program "([^"]+)"/, (name) => `An executor cannot run ${name}. ${SHIP_NODE}`],
  [
    /Subprocess exited with status (\d+)/,
    (status) =>
      `Node ended with status ${status} on an executor, whose own log has the cause. It must be 20.15 or later.`,
  ],
  [
    /(JAVA_HOME is not set|UnsupportedClassVersionError|bin\/java: No such file)/,
    () => 'Spark found no Java that it can run on. Install Java 17 or later, or set JAVA_HOME.',
  ],
  [
    /(All masters are unresponsive)/,
    () => 'The Spark master does not answer. Check its address, and that it is running.',
  ],
  [
    /FileNotFoundException: (?:File )?file:(.+?) does not exist/,
    (name) => `Spark cannot find ${name}. A local path must lead to the same file on every worker.`,
  ],
];

/** The cause in one message, from an exception's text or the end of Spark's log. */
export function explain(text: string, logFile: string): SortError {
  const known = KNOWN.flatMap(([pattern, word]) => pattern.exec(text)?.slice(1).map(word) ?? []).at(0);
  return new SortError('spark', `${known ?? `Spark failed: ${rootCause(text)}`} Spark's log: ${logFile}`);
}

/** A standalone master replaces executors that cannot start for ever, so the job would never end. */
export function explainLostExecutors(log: string, logFile: string): SortError | undefined {
  const lost = new Set(log.match(/(?<=Lost (?:an )?executor )\d+|\d+(?= removed: Command exited)/g));
  if (lost.size < MAX_LOST_EXECUTORS) return undefined;
  const cause = /Unable to create executor due to (.+)/.exec(log)?.[1].slice(0, MAX_CAUSE_CHARACTERS);
  const remedy = cause
    ? 'Mend that on the workers.'
    : "Check that they can reach this machine, and see the workers' logs.";
  const problem = `Spark's executors end before they run a task${cause ? ` (${cause})` : ''}.`;
  return new SortError('spark', `${problem} ${remedy} Spark's log: ${logFile}`);
}

function rootCause(text: string): string {
  const lines = text.split('\n').filter((line) => /^\S/.test(line));
  const cause =
    lines.findLast((line) => line.startsWith('Caused by: ')) ??
    lines.find((line) => /(?:Exception|Error)\b.*: |^Error: /.test(line) && !line.startsWith('Py4JJavaError')) ??
    lines.at(-1) ??
    'it ended without a word';
  const plain = cause.replace(/^(?:Caused by: |: |Exception in thread "\w+" )?(?:[a-z]\w*\.)*/, '').trim();
  return plain.length > MAX_CAUSE_CHARACTERS ? `${plain.slice(0, MAX_CAUSE_CHARACTERS)}…` : plain.replace(/\.?$/, '.');
}
