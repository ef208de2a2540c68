import type { Page } from '@playwright/test';

export const column = (page: Page, field: string) => page.locator(`.tabulator-cell[tabulator-field="${field}"]`);

export const row = (page: Page, name: string) => page.locator('.tabulator-row', { hasText: name });

export async function choose(page: Page, label: string) {
  await page.locator('.tabulator-edit-select-list-item', { hasText: label }).click();
}
