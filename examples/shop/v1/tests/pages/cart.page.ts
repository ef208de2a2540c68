import { expect, type Locator, type Page } from '@playwright/test';
import { TestIds } from '../constants';

export class CartPage {
  readonly productNames: Locator;
  readonly subtotal: Locator;
  readonly total: Locator;

  constructor(private readonly page: Page) {
    this.productNames = page.getByRole('rowheader');
    this.subtotal = page.getByTestId(TestIds.subtotal);
    this.total = page.getByTestId(TestIds.total);
  }

  async goto() {
    await this.page.goto('/cart');
  }

  /** Fills the cart through the API, for tests that are not about the catalogue. */
  async seed(quantities: Record<string, number>) {
    for (const [sku, quantity] of Object.entries(quantities)) {
      await expect(await this.page.request.post('/api/cart', { data: { sku, quantity } })).toBeOK();
    }
  }

  row(sku: string) {
    return this.page.locator(`tr[data-sku="${sku}"]`);
  }

  async remove(sku: string) {
    await this.row(sku).getByRole('button', { name: 'Remove' }).click();
  }

  async checkOut() {
    await this.page.getByRole('link', { name: 'Check out' }).click();
  }
}
