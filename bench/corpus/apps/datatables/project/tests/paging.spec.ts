import { test, expect } from '@playwright/test';
import { InvoicesPage } from './pages/invoices-page';

let invoices: InvoicesPage;

test.beforeEach(async ({ page }) => {
  invoices = new InvoicesPage(page);
  await invoices.open();
});

test('moves on to the next page', async () => {
  await invoices.nextButton.click();

  await expect(invoices.currentPage).toHaveText('2');
  await expect(invoices.numbers.first()).toHaveText('INV-1024');
});

test('goes no further than the last page', async () => {
  await invoices.goToPage(4);

  await expect(invoices.summary).toHaveText('Showing 31 to 34 of 34 entries');
  await expect(invoices.nextButton).toHaveClass(/disabled/);
});

test('shows 25 invoices at a time', async () => {
  await invoices.pageSize.selectOption({ label: '25' });

  await expect(invoices.rows).toHaveCount(25);
});
