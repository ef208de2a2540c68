import { readFileSync } from 'node:fs';
import { products, search } from './products.mjs';
import { sessionOf } from './session.mjs';
import { cartPage } from './views/cart.mjs';
import { cataloguePage } from './views/catalogue.mjs';
import { checkoutPage } from './views/checkout.mjs';
import { notFoundPage, orderPage } from './views/messages.mjs';

/** @typedef {{ session: import('./session.mjs').Session, query: URLSearchParams, body: string }} Request */
/** @typedef {{ status: number, headers: Record<string, string>, body: string }} Reply */

const MAX_BODY = 10_000;

/** @type {(type: string, body: string, status?: number) => Reply} */
const reply = (type, body, status = 200) => ({ status, headers: { 'Content-Type': `${type}; charset=utf-8` }, body });
/** @type {(markup: import('./views/layout.mjs').Markup, status?: number) => Reply} */
const page = (markup, status) => reply('text/html', markup.text, status);
/** @type {(value: unknown, status?: number) => Reply} */
const json = (value, status) => reply('application/json', JSON.stringify(value), status);
/** @type {(path: string) => Reply} */
const redirect = (path) => ({ status: 303, headers: { Location: path }, body: '' });

/**
 * @param {string} name
 * @param {string} type
 */
function asset(name, type) {
  const body = readFileSync(new URL(`../public/${name}`, import.meta.url), 'utf8');
  return () => reply(type, body);
}

/** @type {Record<string, (request: Request) => Reply>} */
const routes = {
  'GET /shop.css': asset('shop.css', 'text/css'),
  'GET /shop.js': asset('shop.js', 'text/javascript'),

  'GET /': ({ session, query }) => {
    const words = query.get('q') ?? '';
    return page(cataloguePage(session.cart(), search(words), words));
  },
  'GET /cart': ({ session }) => page(cartPage(session.cart())),
  'POST /cart/remove': ({ session, body }) => {
    session.remove(new URLSearchParams(body).get('sku') ?? '');
    return redirect('/cart');
  },
  'GET /checkout': ({ session }) => (session.lines.length > 0 ? page(checkoutPage(session.cart())) : redirect('/cart')),
  'POST /checkout': ({ session, body }) => {
    const { name, email, address } = Object.fromEntries(new URLSearchParams(body));
    if (session.lines.length === 0 || !name || !email || !address) return redirect('/checkout');
    return redirect(`/order?number=${session.checkOut(name, email).number}`);
  },
  'GET /order': ({ session, query }) => {
    const order = session.orders.find((order) => order.number === Number(query.get('number')));
    return order ? page(orderPage(session.cart(), order)) : page(notFoundPage(session.cart()), 404);
  },

  'GET /api/products': ({ query }) => json(search(query.get('q') ?? '')),
  'GET /api/cart': ({ session }) => json(session.cart()),
  'POST /api/cart': ({ session, body }) => {
    let sku, quantity;
    try {
      ({ sku, quantity = 1 } = JSON.parse(body));
    } catch {
      return json({ error: 'send a JSON object with a sku' }, 400);
    }
    const product = products.find((product) => product.sku === sku);
    if (!product) return json({ error: 'no product has that sku' }, 404);
    if (!Number.isInteger(quantity) || quantity < 1 || quantity > 99) return json({ error: 'quantity must be 1 to 99' }, 400);
    session.add(product, quantity);
    return json(session.cart());
  },
};

/** @type {(request: import('node:http').IncomingMessage, session: Request['session']) => Promise<Reply>} */
async function route(request, session) {
  let body = '';
  for await (const chunk of request.setEncoding('utf8')) {
    body += chunk;
    if (body.length > MAX_BODY) return json({ error: 'the request is too large' }, 413);
  }
  const url = new URL(request.url ?? '/', 'http://127.0.0.1');
  const handler = routes[`${request.method === 'HEAD' ? 'GET' : request.method} ${url.pathname}`];
  return handler ? handler({ session, query: url.searchParams, body }) : page(notFoundPage(session.cart()), 404);
}

/** @type {import('node:http').RequestListener} */
export function handle(request, response) {
  route(request, sessionOf(request, response))
    .catch((error) => {
      console.error(error);
      return json({ error: 'the request failed' }, 500);
    })
    .then(({ status, headers, body }) => response.writeHead(status, headers).end(body));
}
