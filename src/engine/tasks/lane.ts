import type { Disk } from '../disk';
import { toFailure } from '../errors';
import { loadEncoder } from '../input/encoding';
import { Keyer } from '../keys/keyer';
import { sampleOf } from '../merge/slice';
import { Stores } from '../merge/stores';
import { assignsByRecord, loadAssigner } from '../partition/assign';
import { Mapper } from './mapper';
import { SliceMerger } from './slice-merger';
import { type Answer, NEXT_TASK, type NumberedTask, type ResultOf, type Setup, STOPPED, type TaskKind } from './task';
import { takeTurn } from './turn';
import { Workbench } from './workbench';

interface Tools {
  mapper: Mapper;
  merger: SliceMerger;
  encode?: (utf8: Uint8Array) => Uint8Array;
}

export function keyerFor({ reading, partitioning, unique }: Setup): Keyer {
  return new Keyer(reading, { prefixed: assignsByRecord(partitioning), flagged: unique, untied: true });
}

/** One thread's share of a job. Every lane is offered every task, in order, and the first that is free takes it. */
export class Lane {
  readonly stores: Stores;
  setup?: Setup;
  private tools?: Tools;
  private readonly rehearsed = new Set<TaskKind>();

  constructor(
    private readonly control: Int32Array,
    private readonly disk: Disk,
  ) {
    this.stores = new Stores(disk);
  }

  claim({ id }: NumberedTask): boolean {
    return !Atomics.load(this.control, STOPPED) && Atomics.compareExchange(this.control, NEXT_TASK, id, id + 1) === id;
  }

  /** Never rejects. Call it again only when it has settled: the buffers are shared between tasks. */
  async answer(numbered: NumberedTask): Promise<Answer> {
    try {
      this.tools ??= await this.loadTools(this.setup!);
      this.rehearse(numbered, this.tools);
      return { id: numbered.id, result: await this.perform(numbered, this.tools) };
    } catch (error) {
      return { id: numbered.id, failure: toFailure(error) };
    }
  }

  /**
   * Runs a thread's first task of each kind on a few records beforehand. V8 gathers no type feedback for what precedes a
   * loop in a function's first call, and if that call is long, it may settle for slower code for the rest of the job.
   */
  private rehearse({ kind, task }: NumberedTask, { mapper, merger }: Tools): void {
    if (!this.setup!.rehearses || this.rehearsed.has(kind)) return;
    this.rehearsed.add(kind);
    for (let round = 0; round < 2; round++) {
      if (kind === 'map') mapper.rehearse(task);
      else if (kind === 'spill') merger.toPage({ ...task, slice: sampleOf(task.slice) });
      else if (kind === 'write') merger.toText({ ...task, slice: sampleOf(task.slice) });
    }
  }

  private async perform({ kind, task }: NumberedTask, { mapper, merger, encode }: Tools): Promise<ResultOf<TaskKind>> {
    const { disk, control } = this;
    switch (kind) {
      case 'map':
        return mapper.map(task);
      case 'spill': {
        const { bytes, page } = merger.toPage(task);
        return { ...(await takeTurn(task.turn, bytes, { disk, control, checksum: false })), records: page.count, page };
      }
      case 'write': {
        const { bytes, records, first, last } = merger.toText(task);
        const written = await takeTurn(task.turn, encode ? encode(bytes) : bytes, {
          disk,
          control,
          checksum: task.measured,
        });
        // Copies, because a view would take its whole buffer along to the other thread.
        return {
          ...written,
          records,
          ...(task.measured && { first: new Uint8Array(first), last: new Uint8Array(last) }),
        };
      }
    }
  }

  private async loadTools(setup: Setup): Promise<Tools> {
    const keyer = keyerFor(setup);
    const bench = new Workbench(this.stores, setup, keyer);
    return {
      mapper: new Mapper(keyer, bench, await loadAssigner(keyer, setup.partitioning)),
      merger: new SliceMerger(keyer, bench),
      encode: await loadEncoder(setup.reading),
    };
  }
}
