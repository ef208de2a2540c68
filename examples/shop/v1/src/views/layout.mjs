/** Text that is already HTML. */
export class Markup {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @type {(value: unknown) => string} */
function render(value) {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(render).join('');
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * A template tag that escapes every value but Markup.
 * @param {TemplateStringsArray} strings
 * @param {unknown[]} values
 */
export function html(strings, ...values) {
  return new Markup(String.raw({ raw: strings }, ...values.map(render)));
}

/** @param {number} cents */
export function money(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}

/**
 * @param {string} title
 * @param {import('../session.mjs').Cart} cart
 * @param {Markup} content
 */
export function layout(title, cart, content) {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${title} · Warp &amp; Weft</title>
        <link rel="icon" href="data:,">
        <link rel="stylesheet" href="/shop.css">
        <script type="module" src="/shop.js"></script>
      </head>
      <body>
        <header>
          <a class="brand" href="/">Warp &amp; Weft</a>
          <nav aria-label="Main">
            <a href="/">Catalogue</a>
            <a href="/cart">Cart <span class="badge" data-testid="cart-count">${cart.count}</span></a>
          </nav>
        </header>
        <main>
          <h1>${title}</h1>
          ${content}
        </main>
        <footer>Goods that are worth mending. This shop is an example and sells nothing.</footer>
      </body>
    </html>`;
}
