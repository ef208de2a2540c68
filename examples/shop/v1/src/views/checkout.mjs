import { summary } from './cart.mjs';
import { html, layout } from './layout.mjs';

/** @param {import('../session.mjs').Cart} cart */
export function checkoutPage(cart) {
  return layout('Checkout', cart, html`
    <div class="columns">
      <form class="panel fields" method="post" action="/checkout">
        <label>Full name <input name="name" autocomplete="name" required></label>
        <label>Email <input name="email" type="email" autocomplete="email" required></label>
        <label>Address <input name="address" autocomplete="street-address" required></label>
        <div class="actions">
          <a href="/cart">Back to cart</a>
          <button type="submit">Place order</button>
        </div>
      </form>
      <aside class="panel" aria-label="Summary">${summary(cart)}</aside>
    </div>`);
}
