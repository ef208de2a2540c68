import { test, expect } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.getByText('Studio laptop').waitFor({ timeout: 15_000 });
  await page.getByRole('tab', { name: 'Audit' }).click();
});

test('schedules the audit for a chosen day', async ({ page }) => {
  await page.getByPlaceholder('Select date').click();
  await page.getByTitle('March 12, 2024').click();
  await page.getByRole('button', { name: 'Schedule' }).click();

  await expect(page.getByRole('status')).toContainText('on 2024-03-12');
});

test('limits the audit to two sites', async ({ page }) => {
  await page.getByRole('combobox').click();
  await page.getByRole('option', { name: 'Depot' }).click();
  await page.getByRole('option', { name: 'Workshop' }).click();
  await page.getByRole('button', { name: 'Schedule' }).click();

  await expect(page.getByRole('status')).toContainText('Audit of Depot and Workshop');
});

test('takes a site off the audit again', async ({ page }) => {
  await page.getByRole('combobox').click();
  await page.getByRole('option', { name: 'Head office' }).click();
  await page.getByRole('combobox').getByLabel('icon: close').click();
  await page.getByRole('button', { name: 'Schedule' }).click();

  await expect(page.getByRole('status')).toContainText('Audit of all sites');
});

test('turns the reminders on', async ({ page }) => {
  await page.getByRole('switch', { name: 'Send reminders' }).click();
  await page.getByRole('button', { name: 'Schedule' }).click();

  await expect(page.getByRole('status')).toContainText('with reminders');
});
