import { test, expect } from '@playwright/test';
import { openSurvey, press, question, rate, rateVenue, received, skipToSecondPage, tick } from './helpers';

test.beforeEach(async ({ page }) => {
  await openSurvey(page);
  await skipToSecondPage(page);
});

test('shows how far along the guest is', async ({ page }) => {
  await expect(page.locator('.sv_progress')).toContainText('Page 2 of 2');
});

test('asks what went wrong after a low score', async ({ page }) => {
  await rate(page, 2);

  await expect(question(page, 'What went wrong?').locator('textarea')).toBeVisible();
});

test('records everything that was enjoyed', async ({ page }) => {
  await tick(page, 'Tutor');
  await tick(page, 'Lunch');
  await press(page, 'Complete');

  await expect(received(page, 'liked')).toHaveText('Tutor, Lunch');
});

test('records a grade for each aspect of the venue', async ({ page }) => {
  await rateVenue(page, 'Lighting', 'Good');
  await rateVenue(page, 'Seating', 'Poor');
  await press(page, 'Complete');

  await expect(received(page, 'venue')).toHaveText('Lighting: Good, Seating: Poor');
});

test('takes more than one topic suggestion', async ({ page }) => {
  for (const [index, topic] of ['Linocut', 'Calligraphy'].entries()) {
    await page.getByRole('button', { name: 'Add new' }).click();
    await page.getByRole('textbox', { name: 'Topic' }).nth(index).fill(topic);
  }
  await press(page, 'Complete');

  await expect(received(page, 'wishes')).toHaveText('topic: Linocut, topic: Calligraphy');
});

test('thanks the guest at the end', async ({ page }) => {
  await press(page, 'Complete');

  await expect(page.getByRole('heading', { name: 'Thank you for completing the survey!' })).toBeVisible();
});
