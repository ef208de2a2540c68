import { test, expect } from '@playwright/test';

test('adds a product', async ({ page }) => {
  await expect(page.getByTestId('total')).toHaveText('12');
});
