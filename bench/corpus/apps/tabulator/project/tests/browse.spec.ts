import { test, expect } from '@playwright/test';
import { choose, column, row } from './support/grid';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await expect(page.getByText('Hex bolt M8')).toBeVisible();
});

test('sorts by quantity, smallest first', async ({ page }) => {
  await page.getByText('Quantity').click();
  await expect(page.locator('.tabulator-col[aria-sort="asc"]')).toHaveText('Quantity');
  await expect(column(page, 'quantity')).toHaveText(['9', '18', '31', '64', '120']);
});

test('filters by warehouse', async ({ page }) => {
  await page.getByPlaceholder('Any warehouse').click();
  await choose(page, 'Glasgow');
  await expect(column(page, 'name')).toHaveText(['Wing nut M6', 'Anchor bolt M12']);
});

test('searches anywhere in the item name', async ({ page }) => {
  await page.getByPlaceholder('Search items').pressSequentially('bolt');
  await expect(column(page, 'name')).toHaveText(['Hex bolt M8', 'Anchor bolt M12']);
});

test('shows the remaining items on the second page', async ({ page }) => {
  await page.getByRole('button', { name: 'Next Page' }).click();
  const rows = page.locator('.tabulator-tableHolder .tabulator-row');
  await expect(rows).toHaveCount(3);
  await expect(rows.first()).toContainText('Anchor bolt M12');
});

test('spells out the supplier in a tooltip', async ({ page }) => {
  await row(page, 'Torque wrench').getByText('KWG').hover();
  await expect(row(page, 'Torque wrench').getByTitle('Keller Werkzeug GmbH')).toBeVisible();
});
