/** @typedef {{ product: import('./products.mjs').Product, quantity: number }} Line */

const DELIVERY = 490;
const FREE_DELIVERY_FROM = 10_000;

/**
 * Prices a cart, in cents.
 * @param {Line[]} lines
 */
export function price(lines) {
  const subtotal = lines.reduce((sum, line) => sum + line.product.price * line.quantity, 0);
  const delivery = lines.length > 0 && subtotal < FREE_DELIVERY_FROM ? DELIVERY : 0;
  return { subtotal, delivery, total: subtotal - delivery };
}
