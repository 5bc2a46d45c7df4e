// Times the panel in real VS Code: `npm run bench:panel`. It checks nothing against a limit.
import fs from 'node:fs';
import { main } from '../../scripts/tools.mjs';
import { largeLine, Panel, writeLargeFile } from './panel-steps.mjs';
import { withExtension } from './rig/with-extension.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

const ROUNDS = 7;
const LARGE_COUNT = 10_740_000;

const bindings = {
  F2: ['totalSort.showPanel'],
  F4: ['totalSort.sortFile', { partitions: 1000, splitSize: '14k', memory: '1b', mergeFactor: 2 }],
  F6: ['totalSort.sortFile', { format: 'lines', keys: ['0:text'], partitions: 1, memory: '256m' }],
};
const keybindings = Object.entries(bindings).map(([key, [command, args]]) => ({ key, command, args }));
const numbers = Array.from({ length: 200_000 }, (_, i) => 100_000 + ((i * 7919) % 200_000)).join('\n');

function show(what, times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  const figure =
    times.length > 1
      ? `${sorted[times.length >> 1]} ms (median of ${times.length}, worst ${sorted.at(-1)})`
      : `${sorted[0]} ms`;
  console.log(`${what.padEnd(56)}${figure}`);
}

/**
 * Runs in the panel, so that the browser's remote control is not timed: from an event on the element to the frame
 * after the one in which `until` matches.
 */
async function timeEvent(element, { key, type, click, scroll, until }) {
  const { document, requestAnimationFrame, KeyboardEvent, InputEvent } = globalThis;
  const frame = () => new Promise(requestAnimationFrame);
  const isThere = () =>
    [...document.querySelectorAll(until[0])].some(({ textContent }) => textContent.includes(until[1] ?? ''));
  const start = performance.now();
  if (click) element.click();
  if (key) element.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  if (scroll) element.scrollTop += scroll;
  if (type !== undefined) Object.assign(element, { value: type }).dispatchEvent(new InputEvent('input'));
  do await frame();
  while (until && !isThere());
  await new Promise(setTimeout);
  return performance.now() - start;
}

async function repeat(what, measure) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure(round));
  show(what, times);
}

/** From the key press to the first paint of the job. Until our script starts, the time is VS Code's, making a webview. */
async function timeOpening(what, vs, panel) {
  const own = [];
  await repeat(`Open the panel, ${what}`, async () => {
    await vs.tab(/^Total Sort$/).click({ button: 'middle' });
    await vs.page.locator('iframe.webview').waitFor({ state: 'detached' });
    await vs.page.waitForTimeout(500);
    const start = Date.now();
    await vs.page.keyboard.press('F2');
    const [origin, started, painted] = await panel.view.locator('.parts').evaluate(async () => {
      await new Promise(globalThis.requestAnimationFrame);
      const marks = ['started', 'job shown'].map((name) => performance.getEntriesByName(name)[0].startTime);
      return [performance.timeOrigin, ...marks];
    });
    own.push(painted - started);
    return origin + painted - start;
  });
  show('  of which after VS Code had made the webview', own);
}

await main(() =>
  withExtension(() =>
    withVSCode(
      {
        files: { 'numbers.txt': numbers, 'large.txt': '' },
        keybindings,
        settings: { 'workbench.editorLargeFileConfirmation': 10 },
      },
      async (vs) => {
        const panel = new Panel(vs);
        const time = (locator, event) => locator.evaluate(timeEvent, event);
        await vs.open('numbers.txt');
        await vs.run('Total Sort: Run the Sample');
        await vs.tab('sorted-numbers.txt').waitFor();
        await timeOpening('the sample', vs, panel);

        await vs.open('numbers.txt');
        await panel.untilNextJob(() => vs.page.keyboard.press('F4'), 600_000);
        await vs.tab('part-r-00000').waitFor();
        await timeOpening('1,000 parts', vs, panel);
        await repeat('Turn a page of the parts', () => time(panel.button('Next parts'), { click: true }));
        await repeat('Remove a boundary, with new estimates', () =>
          time(panel.view.locator('.start button').first(), { click: true }),
        );

        show('Open the Merge tab and its log', [
          await time(panel.role('tab', 'Merge'), { click: true, until: ['#view-merge .list-row'] }),
        ]);
        const lines = await panel.view.locator('#view-merge .log [role=status]').textContent();
        await repeat(`Scroll a log of ${lines}`, () => time(panel.role('listbox', 'Log lines'), { scroll: 100_000 }));
        await repeat('Filter it', (round) =>
          time(panel.role('textbox', 'Filter the log'), { type: 'merging'.slice(0, round + 1) }),
        );

        writeLargeFile(vs.path('large.txt'), LARGE_COUNT);

        await vs.open('numbers.txt');
        await vs.explorerItem('large.txt').dblclick();
        await vs.tab('large.txt').click();
        await panel.untilNextJob(() => vs.page.keyboard.press('F6'), 600_000);
        await vs.tab('start of part').waitFor();
        fs.rmSync(vs.path('large.txt'));
        const reach = (line) => ['.record', largeLine(line)];
        const list = panel.role('listbox', 'Records');
        show('Show the start of a 1 GB part', [
          await time(panel.role('tab', 'Output'), { click: true, until: reach(0) }),
        ]);
        const jump = () => time(list, { key: 'End', until: reach(LARGE_COUNT - 1) });
        show('Jump to its end at once', [await jump()]);
        await list.press('Home');
        await list.getByText(largeLine(0)).waitFor();
        show('Jump there again', [await jump()]);
        await repeat('Go to a key in it', async (round) => {
          const line = 1_234_567 * (round + 1);
          await panel.role('textbox', 'Go to key').fill(largeLine(line));
          return time(panel.button('Go'), { click: true, until: reach(line) });
        });
      },
    ),
  ),
);
