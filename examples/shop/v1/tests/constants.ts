export const TestIds = {
  addToCart: 'add-to-cart',
  cartCount: 'cart-count',
  subtotal: 'subtotal',
  total: 'total',
  confirmation: 'confirmation',
} as const;

export const customer = {
  name: 'Test Customer',
  email: 'customer@example.com',
  address: '1 Example Street',
};
