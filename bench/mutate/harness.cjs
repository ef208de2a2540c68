// Stands in for @playwright/test in the runs that label and grade cases. darn never sees it.
// It gives each test the URL and the selectors of its trial, and appends what happened to a file.
const fs = require('node:fs');
const { describe, look } = require('./inspect.cjs');

/** @typedef {{ url: string, selectors?: Record<string, string>, look?: boolean }} Trial */
/** @typedef {{ selector: string, method: string, expected: string[], elements: unknown }} Step */

/** @type {{ playwright: string, output: string, observe: boolean, trials: Record<string, Trial> }} */
const plan = JSON.parse(fs.readFileSync(process.env.MUTATE_PLAN ?? '', 'utf8'));
/** @type {typeof import('@playwright/test')} */
const real = require(plan.playwright);

/**
 * Passes every call that has a selector through `around`, until the returned function is called.
 * Playwright has no public hook for that, so this uses the connection between its client and its server.
 * @param {any} page
 * @param {(frame: any, method: string, params: any, send: (params: object) => Promise<unknown>) => unknown} around
 */
function intercept(page, around) {
  const connection = page._connection;
  const send = connection.sendMessageToServer;
  /** @type {(owner: any, method: string, params: any, ...rest: unknown[]) => unknown} */
  connection.sendMessageToServer = (owner, method, params, ...rest) => {
    /** @param {object} changed */
    const proceed = (changed) => send.call(connection, owner, method, changed, ...rest);
    return params?.selector && owner._type === 'Frame' ? around(owner, method, params, proceed) : proceed(params);
  };
  return () => (connection.sendMessageToServer = send);
}

/**
 * Notes each step, with the element that an action is about to use or that an assertion has just read.
 * @param {import('@playwright/test').Page} page
 * @param {Step[]} steps
 */
function observe(page, steps) {
  let busy = false;
  return intercept(page, async (frame, method, params, send) => {
    if (busy) return send(params);
    busy = true;
    try {
      const reads = method === 'expect' || method === 'waitForSelector';
      const result = reads ? await send(params) : undefined;
      /** @type {import('@playwright/test').Locator} */
      const locator = frame.locator(params.selector);
      if (!reads) await locator.first().waitFor({ state: 'attached', timeout: 15_000 }).catch(() => {});
      const elements = await locator.evaluateAll(describe).catch(() => null);
      /** @type {{ string?: string }[]} */
      const texts = params.isNot ? [] : (params.expectedText ?? []);
      steps.push({ selector: params.selector, method, expected: texts.flatMap((t) => t.string ?? []), elements });
      return reads ? result : await send(params);
    } finally {
      busy = false;
    }
  });
}

const test = real.test.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  baseURL: async ({}, use, info) => {
    info.skip(!plan.trials[info.title], 'not in this run');
    await use(plan.trials[info.title].url);
  },
  page: async ({ page }, use, info) => {
    const trial = plan.trials[info.title];
    /** @type {Step[]} */
    const steps = [];
    /** @type {string[]} */
    const requests = [];
    let errors = 0;
    page.on('pageerror', () => errors++);
    page.on('request', (request) => {
      if (!['fetch', 'xhr'].includes(request.resourceType())) return;
      requests.push(`${request.method()} ${new URL(request.url()).pathname}`);
    });
    const restore = plan.observe
      ? observe(page, steps)
      : intercept(page, (_frame, _method, params, send) =>
        send({ ...params, selector: trial.selectors?.[params.selector] ?? params.selector }));
    await use(page);
    restore();

    const passed = info.status === 'passed';
    const seen = passed && trial.look ? `${errors} errors\n${await page.evaluate(look).catch(String)}` : '';
    const error = info.error?.message?.split('\n')[0];
    const outcome = { test: info.title, passed, error, look: seen, steps, requests };
    fs.appendFileSync(plan.output, `${JSON.stringify(outcome)}\n`);
    // After an unexpected failure Playwright starts a new worker and browser, which costs more than most tests.
    if (info.status === 'failed') info.expectedStatus = 'failed';
  },
});

module.exports = { ...real, test, default: test };
