import { expect, test } from './fixtures';

test.describe('cart', () => {
  test('lists what was added', async ({ catalogue, cart }) => {
    await catalogue.goto();
    await catalogue.addToCart('Wool socks');
    await catalogue.addToCart('Mending kit');
    await cart.goto();
    await expect(cart.productNames).toHaveText(['Wool socks', 'Mending kit']);
  });

  test('removes a product', async ({ cart }) => {
    await cart.seed({ mug: 1, tote: 1, notebook: 1 });
    await cart.goto();
    await cart.remove('tote');
    await expect(cart.productNames).toHaveText(['Enamel mug', 'Pocket notebook']);
  });

  test('adds delivery to the total', async ({ cart }) => {
    await cart.seed({ mug: 2, notebook: 1 });
    await cart.goto();
    await expect(cart.subtotal).toHaveText('$30.50');
    await expect(cart.total).toHaveText('$35.40');
  });
});
