import { $, expect } from '@wdio/globals';
import shop from './shop.page.mjs';

describe('cart', () => {
  beforeEach(() => shop.open());

  it('removes a product', async () => {
    await shop.add('Canvas tote');
    await shop.cart.click();
    await shop.remove('tote');
    await expect($('.empty')).toBeDisplayed();
  });

  it('adds delivery to the total', async () => {
    await shop.add('Enamel mug');
    await shop.cart.click();
    await expect(shop.total).toHaveText('$16.90');
  });
});
