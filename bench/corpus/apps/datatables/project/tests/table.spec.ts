import { test, expect } from '@playwright/test';
import { InvoicesPage } from './pages/invoices-page';

let invoices: InvoicesPage;

test.beforeEach(async ({ page }) => {
  invoices = new InvoicesPage(page);
  await invoices.open();
});

test('orders by amount, smallest first', async ({ page }) => {
  await invoices.header('Amount').click();

  await expect(invoices.header('Amount')).toHaveClass(/sorting_asc/);
  await expect(page.locator('#invoices td.sorting_1').first()).toHaveText('$40.00');
});

test('reverses the due date order', async () => {
  await expect(invoices.header('Due')).toHaveAttribute('aria-sort', 'descending');
  await invoices.header('Due').click();

  await expect(invoices.header('Due')).toHaveAttribute('aria-sort', 'ascending');
  await expect(invoices.numbers.first()).toHaveText('INV-1001');
});

test('unfolds the details of an invoice', async ({ page }) => {
  await page.locator('#invoices tbody tr.odd').first().locator('button.details').click();

  await expect(page.locator('.invoice-details')).toHaveText('Purchase order PO-7663');
});
