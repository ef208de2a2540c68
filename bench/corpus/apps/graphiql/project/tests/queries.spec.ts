import { test, expect } from '@playwright/test';
import { ConsolePage } from './pages/console-page';
import { QUERIES } from './support/constants';

let api: ConsolePage;

test.beforeEach(async ({ page }) => {
  api = new ConsolePage(page);
  await api.open();
});

test.describe('running queries', () => {
  test('reports a field that does not exist', async () => {
    await api.runWithKeyboard('{ books { price } }');

    await expect(api.result).toContainText('Cannot query field');
    await expect(api.result).toContainText('price');
  });

  test('looks up a book by a variable', async () => {
    await api.setQuery(QUERIES.byId);
    await api.setVariables({ id: '2' });
    await api.runButton.click();

    await expect(api.result).toContainText('"title": "Dracula"');
    await expect(api.result).toContainText('"year": 1897');
  });

  test('runs the chosen one of two operations', async ({ page }) => {
    await api.setQuery(QUERIES.twoOperations);
    await api.runButton.click();
    await page.locator('.execute-options li', { hasText: 'Writers' }).click();

    await expect(api.result).toContainText('Jane Austen');
    await expect(api.result).not.toContainText('Emma');
  });

  test('restores an earlier query from the history', async () => {
    await api.runWithKeyboard(QUERIES.titles);
    await expect(api.result).toContainText('Emma');
    await api.runWithKeyboard(QUERIES.authors);
    await expect(api.result).toContainText('Bram Stoker');

    await api.openHistory();
    await api.history.getByText('books').click();

    await expect(api.queryEditor).toContainText(QUERIES.titles);
  });
});

test.describe('editing', () => {
  test('prettifies a one-line query', async ({ page }) => {
    await api.setQuery(QUERIES.titles);
    await page.getByText('Prettify', { exact: true }).click();

    await expect(api.queryLines()).toContainText([/^\{$/, /^\s+books \{$/, /^\s+title$/]);
  });

  test('inlines a fragment', async ({ page }) => {
    await api.setQuery(QUERIES.withFragment);
    await page.locator('xpath=//div[@class="toolbar"]/a[2]').click();

    await expect(api.queryEditor).not.toContainText('fragment Card');
    await expect(api.queryEditor).toContainText(/books \{.*title.*year/);
  });

  test('suggests the fields of a type', async ({ page }) => {
    await api.setQuery('{ books { cop');
    await page.keyboard.press('Control+Space');

    await expect(page.locator('.CodeMirror-hint')).toContainText(['copiesTotal']);
    await page.locator('.CodeMirror-hint', { hasText: 'copiesAvailable' }).click();
    await expect(api.queryEditor).toContainText('{ books { copiesAvailable');
  });
});
