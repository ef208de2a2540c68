import { test, expect } from '@playwright/test';
import { caption, counter, lightbox, openListing, openPhoto } from './support.js';

test.beforeEach(({ page }) => openListing(page));

test.describe('browsing', () => {
  test('opens at the photo that was clicked', async ({ page }) => {
    await openPhoto(page, 'Bedroom');

    await expect(counter(page)).toHaveText('3 / 5');
    await expect(caption(page)).toHaveText('Main bedroom facing the sea');
  });

  test('steps forwards with the arrow', async ({ page }) => {
    await openPhoto(page, 'Front');
    await page.locator('.pswp__button--arrow--right').click();

    await expect(counter(page)).toHaveText('2 / 5');
  });

  test('steps backwards with the arrow', async ({ page }) => {
    await openPhoto(page, 'Kitchen');
    await page.getByTitle('Previous (arrow left)').click();

    await expect(caption(page)).toHaveText('The cottage from the lane');
  });

  test('wraps around after the last photo', async ({ page }) => {
    await openPhoto(page, 'Garden');
    await page.keyboard.press('ArrowRight');

    await expect(counter(page)).toHaveText('1 / 5');
  });

  test('counts each photo as seen only once', async ({ page }) => {
    await openPhoto(page, 'Front');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowLeft');

    await expect(page.locator('#seen')).toHaveText('You have seen 2 of 5 photos');
  });

  test('shows the floor plan on its own', async ({ page }) => {
    await page.locator('#floor-plan').click();

    await expect(lightbox(page)).toContainText('Ground floor, 64 square metres');
    await expect(page.locator('.pswp__ui')).toHaveClass(/pswp__ui--one-slide/);
  });
});
