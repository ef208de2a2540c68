import { test, expect } from '@playwright/test';
import * as S from './selectors.js';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.locator(S.BUTTER_ROW).waitFor({ timeout: 15_000 });
  await page.locator(S.BUTTER_ROW).locator(S.REORDER).click();
});

test('an order is for the chosen quantity', async ({ page }) => {
  await page.locator(S.SUPPLIER).fill('Vale Dairy');
  await page.locator(S.QUANTITY_UP).click();
  await page.locator(S.PLACE_ORDER).click();

  await expect(page.locator(S.TOAST)).toHaveText('Order placed');
  await expect(page.locator(S.ORDERS)).toHaveText(['2 x Butter from Vale Dairy, standard delivery']);
});

test('an order can be sent express', async ({ page }) => {
  await page.locator(S.SUPPLIER).fill('Vale Dairy');
  await page.locator(S.EXPRESS).click();
  await expect(page.locator(S.EXPRESS)).toHaveAttribute('aria-checked', 'true');
  await page.locator(S.PLACE_ORDER).click();

  await expect(page.locator(S.ORDERS)).toContainText(['express delivery']);
});

test('an order needs a supplier', async ({ page }) => {
  await page.locator(S.PLACE_ORDER).click();

  await expect(page.locator(S.SUPPLIER_ERROR)).toHaveText('Name the supplier');
  await expect(page.locator(S.ORDERS)).toHaveCount(0);
});

test('the order dialog can be dismissed', async ({ page }) => {
  await expect(page.locator(S.DIALOG)).toBeVisible();
  await page.locator(S.DIALOG_CLOSE).click();

  await expect(page.locator(S.DIALOG)).toBeHidden();
});
