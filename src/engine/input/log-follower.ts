import { type Bytes, Column, decodeLatin1 } from '../base/bytes';
import { badOption } from '../base/errors';
import type { InputSchema, StampLayout } from '../base/input-schema';
import type { ByteRange } from '../records/formats/format';
import { lines } from '../records/formats/lines';
import { Log } from '../records/formats/log';
import { isPartial, LogClock, type LogContext } from '../records/formats/log-clock';
import { scanExample, StampFinder } from '../records/formats/stamp';
import { addLayouts, learnStamps, type LogStamps } from './detect/stamps';
import { Head } from './head';
import type { TextInput } from './sources/text-input';

/** A log's stamps are learned from its first bytes. If those have none, more are searched, up to the second figure. */
const LEARNED_BYTES = 2 ** 15;
const SEARCHED_BYTES = 2 ** 24;
const LEARNED_LINES = 200;

/** Undefined if the input is blank, or starts with a line that is too long to tell. */
export async function stampsOf(input: TextInput): Promise<LogStamps | undefined> {
  for (let length = LEARNED_BYTES; ; length *= 8) {
    const head = await Head.of(input, length);
    const stamps = learnStamps(head, length > LEARNED_BYTES || head.whole ? Infinity : LEARNED_LINES);
    if (stamps && (stamps.stamped > 1 || head.whole || length >= SEARCHED_BYTES)) return stamps;
    if (!head.whole && length < SEARCHED_BYTES) continue;
    if (head.whole ? decodeLatin1(head.bytes).trim() === '' : !head.bytes.includes(input.newline)) return undefined;
    const message = `${input.listed.name} has no line with a time stamp, such as 2025-05-01T08:00:03Z, so it cannot be sorted as a log.`;
    throw badOption('format', message);
  }
}

/** Follows one log as it is cut into splits, so that each can be read by itself, on any thread. */
export class LogFollower {
  private readonly lines = new Column();

  private constructor(private context: LogContext) {}

  /** Learns the input's layouts, and adds them to the `known` ones of the job. */
  static async open(
    input: TextInput,
    { keys, keyless = false }: InputSchema,
    known: StampLayout[],
  ): Promise<LogFollower> {
    const { layouts = [], kind = 0, direction = 0 } = (await stampsOf(input)) ?? {};
    addLayouts(known, layouts);
    const examples = known.filter(({ example }) => example).map(scanExample);
    const spelling = keys.find(({ field, type }) => field.path && type === 'date')?.spelling;
    const isLocal = layouts.some((layout) => layout.example && !scanExample(layout).zoned);
    return new LogFollower({
      layouts,
      spelling,
      local: examples.some(({ zoned }) => !zoned),
      shifted: examples.some(({ offsetMinutes }) => offsetMinutes !== 0),
      direction: isPartial(kind) ? direction : 0,
      watchesHours: spelling !== undefined && direction > 0 && isLocal,
      asksForDays: keyless,
      kind,
    });
  }

  get layouts(): StampLayout[] {
    return this.context.layouts;
  }

  /** The context of all its entries, unless that depends on the entries above them. */
  get steadyContext(): LogContext | undefined {
    const { context } = this;
    return context.direction === 0 && !context.watchesHours ? context : undefined;
  }

  /** Returns the context of the log's next entries. */
  pass(bytes: Bytes, range: ByteRange): LogContext {
    const { context } = this;
    if (this.steadyContext) return context;
    const { from, to, newline } = range;
    // Of stamps that have a year the last tells all, unless its hour may be a repeated one.
    const tail = context.direction === 0 ? new Log(context.layouts).cut(bytes, from, to, newline) : from;
    let clock = this.follow(bytes, { from: tail, to, newline });
    if (tail > from && clock.openHour >= 0) clock = this.follow(bytes, range);
    this.context = { ...context, last: clock.state };
    return context;
  }

  private follow(bytes: Bytes, { from, to, newline }: ByteRange): LogClock {
    const finder = new StampFinder(this.context.layouts);
    const clock = new LogClock(finder, this.context);
    const found = Object.assign(this.lines, { bytes, count: 0 });
    lines.scan(found, from, to, newline);
    for (let i = 0; i < found.count; i++) if (finder.find(bytes, found.start[i], found.end[i])) clock.tick();
    return clock;
  }
}
