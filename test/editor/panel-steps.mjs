// What a user does in the panel, as steps for its browser tests and its benchmark.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { eventually } from './rig/workbench.mjs';

/** Waits until `read` gives `expected`. */
export function becomes(read, expected, timeoutMs) {
  return eventually(async () => assert.deepEqual(await read(), expected), timeoutMs);
}

export class Panel {
  constructor(vs) {
    this.vs = vs;
    this.view = vs.webview;
  }

  role(role, name) {
    return this.view.getByRole(role, { name, exact: true });
  }

  button(name) {
    return this.role('button', name);
  }

  text(text) {
    return this.view.getByText(text).filter({ visible: true });
  }

  boundary(number) {
    return this.role('slider', `Boundary ${number}`);
  }

  showTab(name) {
    return this.role('tab', name).click();
  }

  /** The Records column of the table of parts. */
  counts() {
    return this.view.locator('.parts[aria-label=Parts] td.records').allTextContents();
  }

  /** The same, once the table shows drafted parts. */
  drafts() {
    return this.role('table', 'Drafted parts').locator('td.records').allTextContents();
  }

  async typeBoundary(number, text) {
    await this.role('textbox', `Key of boundary ${number}`).fill(text);
    await this.vs.page.keyboard.press('Enter');
  }

  /** Drags the sash left of the panel. */
  async resize(width) {
    const { page } = this.vs;
    await eventually(async () => {
      const box = await page.locator('iframe.webview.ready').boundingBox();
      if (Math.abs(box.width - width) < 2) return;
      await page.mouse.move(box.x - 1, box.y + 200);
      await page.mouse.down();
      await page.mouse.move(box.x - 1 + box.width - width, box.y + 200, { steps: 3 });
      await page.mouse.up();
      assert.fail(`The panel is ${box.width} px wide.`);
    });
  }

  get selectedRecord() {
    return this.role('listbox', 'Records').getByRole('option', { selected: true }).locator('.record');
  }

  /** Does something that brings up another job, and waits for it: the same figures may be on show before. */
  async untilNextJob(action, timeoutMs) {
    const overview = this.view.locator('#view-overview');
    await overview.evaluate((element) => (element.dataset.earlier = ''));
    await action();
    await this.view
      .locator('#view-overview:not([data-earlier]) .summary')
      .waitFor({ state: 'attached', timeout: timeoutMs });
  }

  /** Drags a boundary to a fraction of the chart's width. */
  async drag(number, fraction) {
    const { mouse } = this.vs.page;
    await this.boundary(number).hover();
    const plot = await this.view.locator('.plot').boundingBox();
    await mouse.down();
    await mouse.move(plot.x + fraction * plot.width, plot.y + plot.height / 2, { steps: 8 });
    await mouse.up();
  }

  /** The lines of the result editor whose file name is `name`. */
  resultLines(name) {
    const uri = `/${encodeURIComponent(name)}?`;
    return this.vs.lines(this.vs.page.locator(`.monaco-editor[data-uri^="total-sort:"][data-uri*="${uri}"]`));
  }

  /** Answers the file dialog with a path. The dialog rewrites its input as it lists folders, so that must settle. */
  async choosePath(file) {
    const { input, page } = this.vs;
    const parentFolder = page.locator('.quick-input-list .label-name').getByText('..', { exact: true });
    await parentFolder.waitFor();
    await eventually(async () => {
      await input.fill(file);
      await page.waitForTimeout(700);
      assert.equal(await page.locator('.quick-input-progress.active').count(), 0);
      assert.equal(await input.inputValue(), file);
    });
    await input.press('Enter');
    // The input itself may stay, for the command's next question.
    await parentFolder.waitFor({ state: 'hidden' });
  }
}

export const LINE_BYTES = 100;

/** A line of `writeLargeFile`: an eight-digit key, then padding. */
export const largeLine = (key) =>
  String(key)
    .padStart(8, '0')
    .padEnd(LINE_BYTES - 1, ' abcdefghi');

/** Writes the keys below `count`, a multiple of 10,000, out of order. */
export function writeLargeFile(file, count) {
  const blocks = count / 10_000;
  const block = Buffer.from(Array.from({ length: 10_000 }, (_, i) => `${largeLine((i * 7919) % 10_000)}\n`).join(''));
  const fd = fs.openSync(file, 'w');
  for (let high = blocks - 1; high >= 0; high--) {
    const digits = Buffer.from(String(high).padStart(4, '0')).readUInt32LE();
    for (let at = 0; at < block.length; at += LINE_BYTES) block.writeUInt32LE(digits, at);
    fs.writeFileSync(fd, block);
  }
  fs.closeSync(fd);
}
