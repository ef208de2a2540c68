// Shows darn the pages of traces, and resolves locators on them. No script of theirs runs, and no request leaves.
const { settings, converse } = require('../bridge.cjs');
const { resolve } = require('./chains.cjs');
const { freePort, findTab } = require('./devtools.cjs');
const rebuild = require('./rebuild.cjs');

async function main() {
  const playwright = require(settings.core);
  const port = await freePort();
  const args = [`--remote-debugging-port=${port}`, '--disable-site-isolation-trials', '--host-resolver-rules=MAP * ~NOTFOUND'];
  /** @type {import('@playwright/test').Browser} */
  const browser = await playwright.chromium.launch({ executablePath: settings.browser, args });
  const page = await browser.newPage();
  /** @type {Record<string, string>} */
  let sheets = {};
  await page.context().route('**/*', (route) => {
    const request = route.request();
    if (request.isNavigationRequest()) return route.fulfill({ contentType: 'text/html', headers: { 'content-security-policy': "script-src 'none'" }, body: '<!doctype html>' });
    return Object.hasOwn(sheets, request.url()) ? route.fulfill({ contentType: 'text/css', body: sheets[request.url()] }) : route.abort();
  });
  /** @type {Record<string, (arg: any) => Promise<unknown>>} */
  const operations = {
    async show({ page: recorded, testId }) {
      ({ sheets } = recorded);
      playwright.selectors.setTestIdAttribute(testId);
      await page.setViewportSize({ width: Math.min(recorded.viewport.width || 1280, 4000), height: Math.min(recorded.viewport.height || 720, 4000) });
      // An address that differs only in its fragment would keep the last document.
      await page.goto('about:blank');
      await page.goto(recorded.url);
      await page.evaluate(`(${rebuild})(JSON.parse(${JSON.stringify(JSON.stringify(recorded.root))}))`);
      return true;
    },
    resolve: (chains) => Promise.all(chains.map((/** @type {import('./chains.cjs').Link[]} */ chain) => resolve(page, chain))),
  };
  for await (const { op, arg, reply } of converse({ call: {}, tab: await findTab(page, port) })) reply(await operations[op](arg).catch(() => null));
  await browser.close();
}

main();
