const { expect, test } = require('@playwright/test');

// The same test several times, so that one run can try several mutations.
for (let copy = 0; copy < 9; copy++) {
  test(`borrows ${copy}`, async ({ page }) => {
    await page.goto('/');
    await page.getByRole('button', { name: 'Borrow' }).click();
    await expect(page.locator('div > p.loan-count')).toHaveText('3 loans');
  });
}
