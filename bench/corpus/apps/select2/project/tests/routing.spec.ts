import { test, expect } from '@playwright/test';
import { TicketPage } from './pages/ticket';

let ticket: TicketPage;

test.beforeEach(async ({ page }) => {
  ticket = new TicketPage(page);
  await page.goto('/');
});

test('raises the priority', async ({ page }) => {
  await ticket.open('priority');
  await ticket.choices.filter({ hasText: 'Urgent' }).click();
  await expect(page.locator('#field-priority .select2-chosen')).toHaveText('Urgent');
  await ticket.save();
  await expect(ticket.saved('priority')).toHaveText('Urgent');
});

test('finds queues by any part of the name', async () => {
  await ticket.open('queue');
  await ticket.searchBox.pressSequentially('pay');
  await expect(ticket.choices).toHaveText(['Card payments', 'Payments API']);
});

test('links a customer found on the server', async ({ page }) => {
  await page.getByText('Find a customer').click();
  await ticket.searchBox.pressSequentially('north');
  await ticket.choices.filter({ hasText: 'Northwind Traders' }).click();
  await ticket.save();
  await expect(ticket.saved('customer')).toHaveText('Northwind Traders');
});

test('asks for two letters before searching customers', async ({ page }) => {
  await page.getByText('Find a customer').click();
  await expect(page.locator('#select2-drop li.select2-no-results')).toContainText('Please enter 2 or more characters');
});

test('unassigns the ticket', async ({ page }) => {
  await page.locator('#field-assignee abbr').click();
  await ticket.save();
  await expect(ticket.saved('assignee')).toHaveText('Nobody');
});
