import { cartRow } from './cart-row.mjs';
import { html, layout, money } from './layout.mjs';

/** @param {import('../session.mjs').Cart} cart */
export function summary(cart) {
  return html`
    <dl class="summary">
      <dt>Subtotal</dt><dd data-testid="subtotal">${money(cart.subtotal)}</dd>
      <dt>Delivery</dt><dd data-testid="delivery">${money(cart.delivery)}</dd>
      <dt>Total</dt><dd data-testid="total">${money(cart.total)}</dd>
    </dl>`;
}

/** @param {import('../session.mjs').Cart} cart */
export function cartPage(cart) {
  if (cart.lines.length === 0) {
    return layout('Your cart', cart, html`<p class="empty">Your cart is empty. <a href="/">Browse the catalogue</a></p>`);
  }
  return layout('Your cart', cart, html`
    <div class="columns">
      <table class="panel">
        <thead><tr><th>Product</th><th>Quantity</th><th>Price</th><td></td></tr></thead>
        <tbody>${cart.lines.map(cartRow)}</tbody>
      </table>
      <aside class="panel" aria-label="Summary">
        ${summary(cart)}
        <a class="button" href="/checkout">Check out</a>
      </aside>
    </div>`);
}
