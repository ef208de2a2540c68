import { test, expect } from '@playwright/test';
import { choose, row } from './support/grid';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await expect(page.getByText('Hex bolt M8')).toBeVisible();
});

test('puts an item on hold', async ({ page }) => {
  await row(page, 'Wing nut M6').getByText('Active').click();
  await choose(page, 'On hold');
  await expect(page.getByRole('status')).toHaveText('Saved: Wing nut M6 is On hold');
});

test('reorders the selected items', async ({ page }) => {
  const rows = page.getByRole('grid').getByRole('row');
  await rows.nth(1).click();
  await rows.nth(2).click();
  await page.getByRole('button', { name: 'Reorder selected' }).click();
  await expect(page.getByRole('status')).toHaveText('Reordered: Torque wrench, O-ring 20 mm');
});

test('says so when a refresh fails', async ({ page }) => {
  await page.route('**/api/stock*', (route) => route.fulfill({ status: 503, json: { error: 'unavailable' } }));
  await page.getByRole('button', { name: 'Refresh' }).click();
  await expect(page.locator('.tabulator-loader .tabulator-error')).toHaveText('Error');
});
