import type { VNode } from 'preact';
import { act } from '../host';
import { Button } from '../widgets/controls';

export function Welcome(): VNode {
  return (
    <div class="welcome">
      <p>
        Select some text or open a file, and run <b>Total Sort Selection</b> or <b>Total Sort File</b>. Its partitions,
        its merge and its output appear here.
      </p>
      <Button look="primary" onClick={() => act('runSample')}>
        Run the Sample
      </Button>
      <Button onClick={() => act('openFolder')}>Open Output Folder…</Button>
    </div>
  );
}
