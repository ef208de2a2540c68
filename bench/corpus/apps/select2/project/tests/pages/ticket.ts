import type { Page } from '@playwright/test';

export class TicketPage {
  constructor(readonly page: Page) {}

  get searchBox() {
    return this.page.locator('#select2-drop input.select2-input');
  }

  get choices() {
    return this.page.locator('#select2-drop .select2-result-selectable');
  }

  async open(field: string) {
    await this.page.locator(`#s2id_${field} .select2-choice`).click();
  }

  async save() {
    await this.page.getByRole('button', { name: 'Save ticket' }).click();
  }

  saved(field: string) {
    return this.page.getByTestId(`saved-${field}`);
  }
}
