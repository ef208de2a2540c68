import { expect, type Locator, type Page } from '@playwright/test';
import { LABELS } from '../support/constants';

export class ConsolePage {
  readonly queryEditor: Locator;
  readonly variablesEditor: Locator;
  readonly runButton: Locator;
  readonly result: Locator;
  readonly history: Locator;

  constructor(readonly page: Page) {
    this.queryEditor = page.locator('.CodeMirror').first();
    this.variablesEditor = page.locator('.variable-editor .CodeMirror');
    this.runButton = page.getByTitle('Execute Query (Ctrl-Enter)');
    this.result = page.locator('.result-window');
    this.history = page.locator('.history-contents');
  }

  async open() {
    const schema = this.page.waitForResponse('**/graphql');
    await this.page.goto('/');
    await schema;
    await expect(this.queryEditor).toContainText('Library API');
  }

  async setQuery(query: string) {
    await this.queryEditor.click();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.insertText(query);
    await expect(this.queryEditor).toContainText(query);
    await this.page.waitForTimeout(400); // the console picks up an edit after a debounce
  }

  async setVariables(variables: object) {
    await this.page.getByText(LABELS.variables).click();
    await this.variablesEditor.click();
    await this.page.keyboard.insertText(JSON.stringify(variables));
    await expect(this.variablesEditor).toContainText(JSON.stringify(variables));
  }

  async runWithKeyboard(query: string) {
    await this.setQuery(query);
    await this.page.keyboard.press('Control+Enter');
  }

  async openDocs() {
    await this.page.getByRole('button', { name: LABELS.docs }).click();
  }

  async openHistory() {
    await this.page.getByTitle('Show History').click();
  }

  queryLines() {
    return this.queryEditor.locator('.CodeMirror-line');
  }
}
