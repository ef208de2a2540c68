import { expect, type Locator, type Page } from '@playwright/test';
import { TestIds } from '../constants';

export class CataloguePage {
  readonly productNames: Locator;
  readonly cartCount: Locator;

  constructor(private readonly page: Page) {
    this.productNames = page.getByRole('article').getByRole('heading');
    this.cartCount = page.getByTestId(TestIds.cartCount);
  }

  async goto() {
    await this.page.goto('/');
  }

  async search(words: string) {
    await this.page.getByRole('searchbox', { name: 'Search products' }).fill(words);
    await this.page.getByRole('button', { name: 'Search' }).click();
  }

  async addToCart(name: string) {
    await this.page.getByRole('article', { name }).getByTestId(TestIds.addToCart).click();
    await expect(this.page.getByRole('status')).toContainText(name);
  }
}
