import { test, expect } from '@playwright/test';
import { InvoicesPage } from './pages/invoices-page';

let invoices: InvoicesPage;

test.beforeEach(async ({ page }) => {
  invoices = new InvoicesPage(page);
  await invoices.open();
});

test('finds the invoices of one customer', async () => {
  await invoices.search('Tern');

  await expect(invoices.numbers).toHaveText(['INV-1029', 'INV-1023', 'INV-1017', 'INV-1011', 'INV-1005']);
  await expect(invoices.summary).toContainText('filtered from 34 total entries');
});

test('says so when nothing matches', async () => {
  await invoices.search('INV-9999');

  await expect(invoices.emptyMessage).toHaveText('No matching records found');
});

test('narrows the list to overdue invoices', async () => {
  await invoices.statusFilter.selectOption('Overdue');

  await expect(invoices.rows).toHaveCount(6);
  await expect(invoices.summary).toContainText('Showing 1 to 6 of 6 entries');
});

test('adds up all matching invoices', async () => {
  await invoices.search('Paid');

  await expect(invoices.total).toHaveText('$10710.00');
});
