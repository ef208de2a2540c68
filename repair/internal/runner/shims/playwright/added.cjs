// Carries out the steps that darn adds to a test, or only tries.
const scrollDown = require('../scroll.cjs');
const { build } = require('./chains.cjs');

/** @typedef {{chain?: import('./chains.cjs').Link[], method: string, value?: string}} Action */
/** @typedef {import('@playwright/test').Page} Page */
/** @typedef {import('@playwright/test').Route} Route */

/** @type {WeakMap<Page, {lift: () => Promise<void>, stopped: string[]}>} */
const fences = new WeakMap();

/** @param {import('@playwright/test').Request} request */
function onlyReads(request) {
  if (['GET', 'HEAD', 'OPTIONS'].includes(request.method())) return true;
  try {
    return [request.postDataJSON()].flat().every(({ query }) => /^\s*(query\b|\{)/.test(query) && !/\bmutation\b/.test(query));
  } catch {
    return false;
  }
}

/**
 * Reports whether a navigation would end on another origin, at once or by redirects.
 * @param {Route} route
 * @param {string} origin
 */
async function leaves(route, origin) {
  let url = new URL(route.request().url());
  if (route.request().method() !== 'GET') return url.origin !== origin; // to follow it would be to send it twice
  for (let hop = 0; hop < 5 && url.origin === origin; hop++) {
    const next = (await route.fetch({ url: url.href, maxRedirects: 0, timeout: 10_000 })).headers().location;
    if (!next) return false;
    url = new URL(next, url);
  }
  return true;
}

/**
 * Keeps a page from leaving its origin and, with "all", from writing to a server. With "" it lets it again.
 * @param {Page} page
 * @param {'' | 'origin' | 'all'} up
 * @returns {Promise<string[]>} what has been stopped since the last call
 */
async function fence(page, up) {
  const standing = fences.get(page);
  if (standing && !up) {
    fences.delete(page);
    await standing.lift();
  }
  if (standing || !up) return standing?.stopped.splice(0) ?? [];

  const { origin } = new URL(page.url());
  /** @type {string[]} */
  const stopped = [];
  /** @param {Route} route */
  async function check(route) {
    const request = route.request();
    let top = request.isNavigationRequest();
    try {
      top &&= !request.frame().parentFrame();
    } catch {
      // A popup's first request has no frame yet.
    }
    if ((up === 'origin' || onlyReads(request)) && !(top && await leaves(route, origin).catch(() => true))) return route.fallback().catch(() => {});
    stopped.push(`${request.method()} ${request.url().replace(/\/\/[^/@]*@/, '//').replace(/[?#].*/, '')}`);
    return route.abort('aborted').catch(() => {});
  }
  /** @param {Page} popup */
  const close = (popup) => popup.close().catch(() => {});
  // The page's own routes go before the context's, and only the context sees a popup.
  const holders = [page, page.context()];
  if (up === 'all') page.on('popup', close);
  await Promise.all(holders.map((holder) => holder.route('**/*', check)));
  fences.set(page, {
    stopped,
    async lift() {
      page.off('popup', close);
      await Promise.all(holders.map((holder) => holder.unroute('**/*', check)));
    },
  });
  return [];
}

/**
 * @param {any} root a page or frame
 * @param {Action} action
 * @param {number} timeout
 */
async function act(root, { chain = [], method, value = '' }, timeout) {
  /** @type {Page} */
  const page = root.page?.() ?? root;
  if (method === 'scrollDown') await build(root, chain).evaluate(scrollDown, undefined, { timeout });
  else if (chain.length) await build(root, chain)[method](...(['fill', 'selectOption', 'press'].includes(method) ? [value] : []), { timeout });
  else if (method === 'press') await page.keyboard.press(value);
  else if (method === 'wheel') await page.mouse.wheel(0, Number(value));
  else if (method === 'goto') await page.goto(value, { timeout });
  else if (method === 'goBack') await page.goBack({ timeout });
  else if (method === 'acceptDialog') page.once('dialog', (dialog) => dialog.accept());
  else throw new Error(`${method} needs a locator`);
}

module.exports = { fence, act };
