import { test, expect } from '@playwright/test';
import { lightbox, openListing, openPhoto } from './support.js';

test.beforeEach(async ({ page }) => {
  await openListing(page);
  await openPhoto(page, 'Kitchen');
});

test('closes with the close button', async ({ page }) => {
  await page.getByTitle('Close (Esc)').click();

  await expect(lightbox(page)).toBeHidden();
});

test('closes with the Escape key', async ({ page }) => {
  await page.keyboard.press('Escape');

  await expect(lightbox(page)).toHaveAttribute('aria-hidden', 'true');
});

test('zooms in on a photo', async ({ page }) => {
  await expect(lightbox(page)).not.toHaveClass(/pswp--zoomed-in/);
  await page.getByRole('button', { name: 'Zoom in/out' }).click();

  await expect(lightbox(page)).toHaveClass(/pswp--zoomed-in/);
});

test('offers ways to share a photo', async ({ page }) => {
  await page.locator('.pswp__button--share').click();

  await expect(page.locator('.pswp__share-tooltip a')).toHaveText(['Share on Facebook', 'Tweet', 'Pin it', 'Download image']);
});
