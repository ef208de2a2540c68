import { test, expect } from '@playwright/test';
import { enterEmail, openSurvey, pick, press, question, received, skipToSecondPage, tick } from './helpers';

test.beforeEach(({ page }) => openSurvey(page));

test('insists on an email address', async ({ page }) => {
  await press(page, 'Next');

  await expect(question(page, 'Email address').getByRole('alert')).toHaveText('Response required.');
});

test('rejects a malformed email address', async ({ page }) => {
  await enterEmail(page, 'guest.example.com');
  await press(page, 'Next');

  await expect(page.locator('.sv_q_erbox:visible')).toHaveText('Please enter a valid e-mail address.');
});

test('records the workshop that was attended', async ({ page }) => {
  await pick(page, 'Which workshop did you attend?', 'Letterpress');
  await skipToSecondPage(page);
  await press(page, 'Complete');

  await expect(received(page, 'workshop')).toHaveText('Letterpress');
});

test('keeps the answers when going back', async ({ page }) => {
  await tick(page, 'Poster');
  await skipToSecondPage(page);
  await press(page, 'Previous');

  await expect(page.locator('.sv_q_radiogroup.checked')).toHaveText('Poster');
});
