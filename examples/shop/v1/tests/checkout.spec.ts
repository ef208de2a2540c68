import { customer } from './constants';
import { expect, test } from './fixtures';

test.describe('checkout', () => {
  test('needs something in the cart', async ({ page }) => {
    await page.goto('/checkout');
    await expect(page.getByText('Your cart is empty')).toBeVisible();
  });

  test('places an order', async ({ catalogue, cart, checkout }) => {
    await catalogue.goto();
    await catalogue.addToCart('Canvas tote');
    await cart.goto();
    await cart.checkOut();
    await checkout.order(customer);
    await expect(checkout.confirmation).toContainText(`is on its way to ${customer.name}`);
  });
});
