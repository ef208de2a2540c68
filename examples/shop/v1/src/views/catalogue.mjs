import { html, layout } from './layout.mjs';
import { productCard } from './product-card.mjs';

/**
 * @param {import('../session.mjs').Cart} cart
 * @param {import('../products.mjs').Product[]} products
 * @param {string} query
 */
export function cataloguePage(cart, products, query) {
  return layout('Catalogue', cart, html`
    <div class="toolbar">
      <form role="search" action="/">
        <input type="search" name="q" value="${query}" aria-label="Search products" placeholder="Search products">
        <button class="quiet">Search</button>
      </form>
      <p id="notice" role="status"></p>
    </div>
    ${products.length > 0
      ? html`<div class="grid">${products.map(productCard)}</div>`
      : html`<p class="empty">Nothing matches “${query}”.</p>`}`);
}
