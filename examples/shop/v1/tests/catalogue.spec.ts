import { expect, test } from './fixtures';

test.describe('catalogue', () => {
  test.beforeEach(({ catalogue }) => catalogue.goto());

  test('finds products by name', async ({ catalogue }) => {
    await catalogue.search('wool');
    await expect(catalogue.productNames).toHaveText(['Wool socks', 'Wool blanket']);
  });

  test('adds a product to the cart', async ({ catalogue }) => {
    await catalogue.addToCart('Enamel mug');
    await expect(catalogue.cartCount).toHaveText('1');
  });
});
