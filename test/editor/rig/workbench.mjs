// What a user does in the workbench, as steps for the browser tests.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../../scripts/tools.mjs';
import { eventually } from './eventually.mjs';

export { eventually };
export const ARTIFACTS = path.join(root, '.cache', 'editor-tests');

export class Workbench {
  /** `workspace` is the open folder, and `home` holds the profile, the extension's storage and the temporary files. */
  constructor({ page, origin, workspace, home, settingsFile }) {
    Object.assign(this, { page, origin, workspace, home, settingsFile });
    this.input = page.locator('.quick-input-box input');
    /** The content of our panel. A walkthrough has a webview too. */
    this.webview = page.frameLocator('iframe.webview.ready:not([src*="extensionId=&"])').frameLocator('#active-frame');
  }

  /** Loads the window. `payload` holds the workbench's start-up arguments. */
  async load(payload) {
    const query = new URLSearchParams({ folder: this.workspace });
    if (payload) query.set('payload', JSON.stringify(Object.entries(payload)));
    await this.page.goto(`${this.origin}/?${query}`);
  }

  path(name) {
    return path.join(this.workspace, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  row(text) {
    return this.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: text, visible: true });
  }

  /** Clicks a row of the open quick pick. */
  async pick(text) {
    await this.row(text).first().click();
  }

  /** Runs a command from the palette. Its list is a snapshot, so it is reopened until the command is there. */
  async run(title) {
    const label = this.page.locator('.quick-input-list .label-name').getByText(title, { exact: true }).first();
    await eventually(async () => {
      // F1 in an open palette would keep its list.
      if (await this.input.isVisible()) await this.input.press('Escape', { timeout: 3000 });
      await this.page.keyboard.press('F1');
      await this.input.fill(`>${title}`, { timeout: 3000 });
      await label.waitFor({ timeout: 3000 });
    });
    await label.click();
  }

  explorerItem(name) {
    return this.page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
  }

  tab(name) {
    return this.page.locator('.tabs-container .tab').filter({ hasText: name });
  }

  /** The text editor of the active group. */
  get editor() {
    return this.page.locator('.editor-group-container.active .editor-instance .monaco-editor').first();
  }

  /** Opens a file at the workspace's top level, and waits until its editor has the focus. */
  async open(name) {
    await this.explorerItem(name).dblclick();
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${encodeURIComponent(name)}"]`).waitFor();
  }

  /** The lines in sight in a text editor. */
  lines(editor = this.editor) {
    return editor
      .locator('.view-line')
      .evaluateAll((lines) =>
        lines.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent.replaceAll('\u00a0', ' ')),
      );
  }

  /** Selects the Explorer's items in `selected`, right-clicks `target`, and resolves to the Total Sort submenu's items. */
  async submenu(target, selected = []) {
    const items = this.page.locator('.monaco-submenu').getByRole('menuitem');
    await eventually(async () => {
      await this.dismiss();
      for (const item of selected) {
        if ((await item.getAttribute('aria-selected')) !== 'true') await item.click({ modifiers: ['ControlOrMeta'] });
      }
      await target.click({ button: 'right', timeout: 3000 });
      await this.page.getByRole('menuitem', { name: 'Total Sort', exact: true }).hover({ timeout: 3000 });
      await items.first().waitFor({ timeout: 3000 });
    });
    return items;
  }

  async runFromMenu(target, title, selected) {
    // A menu ignores clicks for a moment after it opens.
    await (await this.submenu(target, selected)).filter({ hasText: title }).click({ delay: 300 });
  }

  notification(text) {
    return this.page.locator('.notifications-toasts .notification-list-item').filter({ hasText: text });
  }

  dialogButton(name) {
    return this.page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true });
  }

  /** Closes a quick pick, or a menu with its submenu. */
  async dismiss() {
    for (let level = 0; level < 2; level++) await this.page.keyboard.press('Escape');
  }

  /** Closes every pop-up and editor, and drops unsaved changes. */
  async reset() {
    await this.dismiss();
    await this.run('Notifications: Clear All Notifications');
    await this.run('View: Close All Editors');
    await eventually(async () => {
      const discard = this.dialogButton("Don't Save");
      if (await discard.isVisible()) await discard.click();
      assert.equal(await this.tab('').count(), 0);
    });
  }

  /** Runs `body`. If it fails, a picture of the window is kept. */
  async recording(body) {
    try {
      return await body();
    } catch (error) {
      console.error(`See ${await this.screenshot(`failure-${Date.now()}`)}`);
      throw error;
    }
  }

  /** Saves a picture of the window under .cache/editor-tests, and returns its path. */
  async screenshot(name) {
    const file = path.join(ARTIFACTS, `${name}.png`);
    await this.page.screenshot({ path: file });
    return file;
  }
}
