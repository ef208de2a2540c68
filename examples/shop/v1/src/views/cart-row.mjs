import { html, money } from './layout.mjs';

/** @param {import('../pricing.mjs').Line} line */
export function cartRow({ product, quantity }) {
  return html`
    <tr data-sku="${product.sku}">
      <th scope="row">${product.name}</th>
      <td>${quantity}</td>
      <td>${money(product.price * quantity)}</td>
      <td>
        <form method="post" action="/cart/remove">
          <button class="quiet" name="sku" value="${product.sku}">Remove</button>
        </form>
      </td>
    </tr>`;
}
