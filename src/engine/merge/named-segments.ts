import type { MergeReport } from '../report';
import { segmentId, type SegmentPrefix } from './plan';
import { type Segment, sum } from './run';
import type { RunReader } from './run-reader';

/** One partition's segments, under the names that its plan and its report know them by. */
export class NamedSegments {
  readonly listed: MergeReport['segments'] = [];
  private readonly byId = new Map<string, { segment: Segment; bytes: number }>();

  constructor(private readonly reader: RunReader) {}

  /** Returns the segment's bytes. */
  add(id: string, segment: Segment): number {
    const bytes = this.reader.bytes(segment);
    this.byId.set(id, { segment, bytes });
    this.listed.push({ id, bytes, records: segment.to - segment.from });
    return bytes;
  }

  addAll(prefix: SegmentPrefix, segments: readonly Segment[]): number[] {
    return segments.map((segment, i) => this.add(segmentId(prefix, i), segment));
  }

  pick(ids: readonly string[]): Segment[] {
    return ids.map((id) => this.byId.get(id)!.segment);
  }

  bytesOf(ids: readonly string[]): number {
    return sum(ids, (id) => this.byId.get(id)!.bytes);
  }
}
