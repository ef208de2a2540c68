import { test, expect } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.getByText('Studio laptop').waitFor({ timeout: 15_000 });
  await page.getByRole('button', { name: 'New asset' }).click();
});

test('registers a new asset', async ({ page }) => {
  const dialog = page.getByRole('dialog', { name: 'Register an asset' });
  await dialog.getByLabel('Name').fill('Badge printer');
  await dialog.getByText('Choose a category').click();
  await page.getByRole('option', { name: 'Printer' }).click();
  await dialog.getByRole('button', { name: 'OK' }).click();

  await expect(page.getByText('Registered A-109')).toBeVisible();
  await expect(page.getByRole('row', { name: 'A-109' }).getByRole('cell').nth(3)).toHaveText('Printer');
});

test('refuses an asset without a name', async ({ page }) => {
  const dialog = page.getByRole('dialog', { name: 'Register an asset' });
  await dialog.getByRole('button', { name: 'OK' }).click();

  await expect(dialog.locator('.has-error .ant-form-explain')).toHaveText('Give the asset a name');
});
