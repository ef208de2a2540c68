import { test, expect } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

test('removes a watcher', async ({ page }) => {
  const chips = page.locator('#field-watchers .select2-search-choice');
  await chips.filter({ hasText: 'Ada Okafor' }).locator('a').click();
  await expect(chips).toHaveCount(1);
  await page.getByRole('button', { name: 'Save ticket' }).click();
  await expect(page.getByTestId('saved-watchers')).toHaveText('Ben Ito');
});

test('allows no more than three watchers', async ({ page }) => {
  const input = page.locator('#field-watchers .select2-search-field input');
  await input.click();
  await page.locator('.select2-results').getByRole('option', { name: 'Carla Ruiz' }).click();
  await input.click();
  await expect(page.getByText('You can only select 3 items').and(page.locator('li'))).toBeVisible();
});

test('adds a keyword that is not on the list', async ({ page }) => {
  const input = page.getByRole('textbox', { name: 'Keywords' });
  await input.click();
  await input.pressSequentially('fonts');
  await page.getByRole('option', { name: 'fonts' }).click();
  await page.getByRole('button', { name: 'Save ticket' }).click();
  await expect(page.getByTestId('saved-keywords')).toHaveText('fonts');
});
