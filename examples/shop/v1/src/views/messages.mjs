import { html, layout } from './layout.mjs';

/**
 * @param {import('../session.mjs').Cart} cart
 * @param {import('../session.mjs').Order} order
 */
export function orderPage(cart, order) {
  return layout('Thank you', cart, html`
    <p class="panel" data-testid="confirmation">Order ${order.number} is on its way to ${order.name}. The receipt goes to ${order.email}.</p>`);
}

/** @param {import('../session.mjs').Cart} cart */
export function notFoundPage(cart) {
  return layout('Not found', cart, html`<p class="empty">There is no such page. <a href="/">Browse the catalogue</a></p>`);
}
