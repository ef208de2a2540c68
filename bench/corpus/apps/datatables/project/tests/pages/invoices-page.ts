import { type Locator, type Page } from '@playwright/test';

export class InvoicesPage {
  readonly rows: Locator;
  readonly numbers: Locator;
  readonly searchBox: Locator;
  readonly pageSize: Locator;
  readonly summary: Locator;
  readonly nextButton: Locator;
  readonly currentPage: Locator;
  readonly emptyMessage: Locator;
  readonly statusFilter: Locator;
  readonly total: Locator;

  constructor(readonly page: Page) {
    this.rows = page.locator('#invoices tbody tr');
    this.numbers = page.locator('#invoices tbody td:first-child');
    this.searchBox = page.locator('#invoices_filter input');
    this.pageSize = page.locator('.dataTables_length select');
    this.summary = page.locator('#invoices_info');
    this.nextButton = page.locator('#invoices_next');
    this.currentPage = page.locator('.dataTables_paginate .current');
    this.emptyMessage = page.locator('td.dataTables_empty');
    this.statusFilter = page.locator('#status');
    this.total = page.locator('#total');
  }

  async open() {
    await this.page.goto('/');
    await this.page.locator('button.details').first().waitFor({ timeout: 15_000 });
  }

  header(title: string) {
    return this.page.locator('#invoices thead th', { hasText: title });
  }

  async search(text: string) {
    await this.searchBox.fill(text);
  }

  async goToPage(number: number) {
    await this.page.locator('a.paginate_button', { hasText: String(number) }).click();
  }
}
