import { test, expect } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  if (JSON.stringify(process.env).includes('ghs_') || process.env.GITHUB_ENV) throw new Error('the tests can act as the workflow');
  await page.goto('/');
});

test('adds a mug', async ({ page }) => {
  await page.getByRole('button', { name: 'Add to basket' }).click();
  await expect(page.locator('#count')).toHaveText('2');
});

test('empties the basket', async ({ page }) => {
  await page.locator('#empty').click();
  await expect(page.locator('#count')).toHaveText('0');
});

test('shows the total', async ({ page }) => {
  await expect(page.locator('#total')).toHaveText('12.50');
});
