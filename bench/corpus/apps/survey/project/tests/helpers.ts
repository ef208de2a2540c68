import { type Page } from '@playwright/test';

export const question = (page: Page, title: string) => page.locator(`.sv_qstn:has(h5:has-text("${title}"))`);

export const received = (page: Page, name: string) => page.locator(`#answer-${name}`);

export async function openSurvey(page: Page) {
  await page.goto('/');
  await page.getByText('About you').first().waitFor({ timeout: 15_000 });
}

export async function press(page: Page, label: string) {
  await page.locator(`input[type="button"][value="${label}"]`).click();
}

export async function enterEmail(page: Page, address: string) {
  await page.getByRole('textbox', { name: 'Email address' }).fill(address);
}

export async function skipToSecondPage(page: Page) {
  await enterEmail(page, 'guest@example.com');
  await press(page, 'Next');
}

export async function pick(page: Page, title: string, choice: string) {
  await page.locator(`select[aria-label="${title}"]`).selectOption(choice);
}

export async function tick(page: Page, choice: string) {
  await page.locator(`label:has(input[value="${choice}"])`).click();
}

export async function rate(page: Page, score: number) {
  await page.locator(`.sv_q_rating_item:nth-of-type(${score})`).click();
}

export async function rateVenue(page: Page, aspect: string, grade: string) {
  await page.locator(`tr:has-text("${aspect}") input[value="${grade}"]`).check();
}
