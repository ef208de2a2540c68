import { expect } from '@playwright/test';

/** @typedef {import('@playwright/test').Page} Page */

/** @param {Page} page */
export const lightbox = (page) => page.locator('.pswp');

/** @param {Page} page */
export const counter = (page) => page.locator('.pswp__counter');

/** @param {Page} page */
export const caption = (page) => page.locator('.pswp__caption:not(.pswp__caption--fake) .pswp__caption__center');

/** @param {Page} page */
export async function openListing(page) {
  await page.goto('/');
  await page.locator('#gallery img').first().waitFor({ timeout: 15_000 });
}

/**
 * @param {Page} page
 * @param {string} name
 */
export async function openPhoto(page, name) {
  await page.locator('#gallery').getByAltText(name).click();
  await expect(lightbox(page)).toHaveClass(/pswp--open/);
}
