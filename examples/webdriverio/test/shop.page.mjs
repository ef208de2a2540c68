import { $, browser, expect } from '@wdio/globals';

class Shop {
  get cart() { return $('*=Cart'); }
  get total() { return $('[data-testid="total"]'); }

  async open() {
    await browser.deleteCookies();
    await browser.url('/');
  }

  async add(product) {
    await $(`article[aria-label="${product}"]`).$('[data-testid="add-to-cart"]').click();
    await expect($('#notice')).toHaveText(`${product} is in your cart.`);
  }

  async remove(sku) {
    await $(`tr[data-sku="${sku}"] button`).click();
  }
}

export default new Shop();
