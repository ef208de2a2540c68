import { randomUUID } from 'node:crypto';
import { price } from './pricing.mjs';

/** @typedef {{ number: number, name: string, email: string }} Order */
/** @typedef {ReturnType<Session['cart']>} Cart */

/** One visitor's cart and orders. */
export class Session {
  /** @type {import('./pricing.mjs').Line[]} */
  lines = [];
  /** @type {Order[]} */
  orders = [];

  /**
   * @param {import('./products.mjs').Product} product
   * @param {number} quantity
   */
  add(product, quantity) {
    const line = this.lines.find((line) => line.product === product);
    if (line) line.quantity += quantity;
    else this.lines.push({ product, quantity });
  }

  /** @param {string} sku */
  remove(sku) {
    this.lines = this.lines.filter((line) => line.product.sku !== sku);
  }

  cart() {
    const count = this.lines.reduce((sum, line) => sum + line.quantity, 0);
    return { lines: this.lines, count, ...price(this.lines) };
  }

  /**
   * Turns the cart into an order.
   * @param {string} name
   * @param {string} email
   */
  checkOut(name, email) {
    const order = { number: 1001 + this.orders.length, name, email };
    this.orders.push(order);
    this.lines = [];
    return order;
  }
}

/** @type {Map<string, Session>} */
const sessions = new Map();

/**
 * Returns the session that the request's cookie names, or starts one.
 * @param {import('node:http').IncomingMessage} request
 * @param {import('node:http').ServerResponse} response
 */
export function sessionOf(request, response) {
  let id = /(?:^|; )session=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
  if (!id) {
    id = randomUUID();
    response.setHeader('Set-Cookie', `session=${id}; Path=/; HttpOnly; SameSite=Lax`);
  }
  const session = sessions.get(id) ?? new Session();
  sessions.set(id, session);
  return session;
}
