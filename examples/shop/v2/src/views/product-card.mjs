import { html, money } from './layout.mjs';

/** @param {import('../products.mjs').Product} product */
export function productCard(product) {
  return html`
    <article class="card" aria-label="${product.name}">
      <div class="swatch" style="background-color: ${product.colour}"></div>
      <h2>${product.name}</h2>
      <p>${product.blurb}</p>
      <strong>${money(product.price)}</strong>
      <button class="add" value="${product.sku}" data-testid="product-add">Add to cart</button>
    </article>`;
}
