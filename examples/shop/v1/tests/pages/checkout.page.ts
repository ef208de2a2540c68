import type { Locator, Page } from '@playwright/test';
import { TestIds } from '../constants';

export class CheckoutPage {
  readonly submit: Locator;
  readonly confirmation: Locator;

  constructor(private readonly page: Page) {
    this.submit = page.getByRole('button', { name: 'Place order' });
    this.confirmation = page.getByTestId(TestIds.confirmation);
  }

  async order(customer: { name: string; email: string; address: string }) {
    await this.page.getByLabel('Full name').fill(customer.name);
    await this.page.getByLabel('Email').fill(customer.email);
    await this.page.getByLabel('Address').fill(customer.address);
    await this.submit.click();
  }
}
