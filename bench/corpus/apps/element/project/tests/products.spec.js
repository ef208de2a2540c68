import { test, expect } from '@playwright/test';
import * as S from './selectors.js';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.locator(S.BUTTER_ROW).waitFor({ timeout: 15_000 });
});

test('clearing the search brings all products back', async ({ page }) => {
  await page.locator(S.SEARCH).fill('cream');
  await expect(page.locator(S.PRODUCT_NAMES)).toHaveText(['Double cream']);
  await page.locator(S.CLEAR_SEARCH).click();

  await expect(page.locator(S.PRODUCT_NAMES)).toHaveCount(5);
});

test('choosing a shelf lists only its products', async ({ page }) => {
  await page.locator(S.SHELF_SELECT).click();
  await page.locator(S.FROZEN_OPTION).click();

  await expect(page.locator(S.PRODUCT_NAMES)).toHaveText(['Blueberries', 'Puff pastry']);
});

test('sorting by stock puts the scarcest first', async ({ page }) => {
  await page.locator(S.STOCK_HEADER).click();

  await expect(page.locator(S.STOCK_HEADER)).toHaveClass(/ascending/);
  await expect(page.locator(S.PRODUCT_NAMES).first()).toHaveText('Butter');
});

test('the second page holds the other products', async ({ page }) => {
  await page.locator(S.NEXT_PAGE).click();

  await expect(page.locator(S.ACTIVE_PAGE)).toHaveText('2');
  await expect(page.locator(S.PRODUCT_NAMES)).toHaveText(['Puff pastry', 'Dried yeast']);
});

test('writing off a product empties its stock', async ({ page }) => {
  const row = page.locator(S.BUTTER_ROW);
  await row.locator(S.MORE).click();
  await page.locator(S.WRITE_OFF).click();

  await expect(row.locator(S.STOCK_CELL)).toHaveText('0');
});

test('a discontinued product leaves the list', async ({ page }) => {
  await page.locator(S.BUTTER_ROW).locator(S.MORE).click();
  await page.locator(S.DISCONTINUE).click();
  await page.locator(S.CONFIRM).click();

  await expect(page.locator(S.BUTTER_ROW)).toHaveCount(0);
});
