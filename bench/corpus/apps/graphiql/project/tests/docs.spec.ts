import { test, expect } from '@playwright/test';
import { ConsolePage } from './pages/console-page';
import { LABELS, QUERIES } from './support/constants';

let api: ConsolePage;

test.beforeEach(async ({ page }) => {
  api = new ConsolePage(page);
  await api.open();
  await api.openDocs();
});

test('looks up a field that an earlier query used', async ({ page }) => {
  await api.runWithKeyboard(QUERIES.titles);
  await api.openHistory();
  await expect(api.history).toContainText('books');

  await page.getByText('Query', { exact: true }).click();

  await expect(page.getByText('The whole catalogue.')).toBeVisible();
});

test('finds a field by searching the schema', async ({ page }) => {
  await page.getByPlaceholder(LABELS.searchSchema).fill('copies');
  await page.getByText('copiesAvailable').click();

  await expect(page.getByText('Copies on the shelf right now.')).toBeVisible();
});

test('explains why a field is deprecated', async ({ page }) => {
  await page.getByText('Query', { exact: true }).click();
  await page.getByText('Book', { exact: true }).first().click();
  await page.getByRole('button', { name: 'Show deprecated fields...' }).click();

  await expect(page.getByText('Shelves are assigned per branch.')).toBeVisible();
});
