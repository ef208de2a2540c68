import { test, expect } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.getByText('Studio laptop').waitFor({ timeout: 15_000 });
});

test('searches assets by name', async ({ page }) => {
  await page.getByPlaceholder('Find an asset').fill('laptop');
  await page.getByLabel('icon: search').click();

  await expect(page.getByRole('cell', { name: /^A-\d+$/ })).toHaveText(['A-101', 'A-107']);
});

test('filters assets by category', async ({ page }) => {
  await page.getByTitle('Filter menu').click();
  await page.getByRole('menuitem', { name: 'Printer' }).click();
  await page.getByText('OK', { exact: true }).click();

  await expect(page.getByRole('cell', { name: /^A-\d+$/ })).toHaveText(['A-103', 'A-106']);
});

test('sorts the cheapest asset to the top', async ({ page }) => {
  await page.getByRole('columnheader', { name: 'Value' }).click();

  await expect(page.getByRole('row').nth(1)).toContainText('Label printer');
});

test('lists the remaining assets on the second page', async ({ page }) => {
  await page.getByTitle('Next Page').click();

  await expect(page.getByRole('cell', { name: /^A-\d+$/ })).toHaveText(['A-106', 'A-107', 'A-108']);
});

test('selects every asset on the page', async ({ page }) => {
  await page.getByRole('columnheader').getByRole('checkbox').check();

  await expect(page.locator('#selection')).toHaveText('5 selected');
});

test('retires an asset after confirmation', async ({ page }) => {
  await page.getByRole('row', { name: 'Lobby screen' }).getByRole('button', { name: 'Retire' }).click();
  await page.getByRole('tooltip').getByRole('button', { name: 'OK' }).click();

  await expect(page.getByRole('cell', { name: 'Lobby screen' })).toHaveCount(0);
});
