// Wraps a WebdriverIO config: selects the tests, reports on them, and lets darn direct each $ and $$.
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { settings, ask } = require('./bridge.cjs');
const { callers } = require('./callers.cjs');

/** @type {string[]} each is a file, its groups and a title, with :: between them */
const selection = require(settings.selection);
const ELSEWHERE = /sauce|browserstack|lambdatest|testingbot|driver$|selenium-standalone|static-server|docker/;

/** @param {string} file */
const relative = (file) => path.relative(settings.root, file.startsWith('file:') ? fileURLToPath(file) : file).replace(/\?.*/, '');
/** @param {any} test */
const idOf = (test) => [relative(test.file), ...test.titlePath()].join('::');

/**
 * The way from the page to an element, or nothing if a part of it is no plain selector.
 * @param {any} element
 * @returns {(string | number)[] | undefined}
 */
function wayTo(element) {
  if (!element.parent) return [];
  const before = wayTo(element.parent);
  return before && typeof element.selector === 'string' ? [...before, element.selector, ...(element.index === undefined ? [] : [element.index])] : undefined;
}

/** @param {any} browser */
function direct(browser) {
  /** @type {{selector: unknown, stack: import('./callers.cjs').Site[]}[]} a command runs only after some awaits, without its caller's frames */
  const asked = [];
  /** @type {Map<unknown, import('./callers.cjs').Site[]>} */
  const places = new Map();
  for (const name of ['$', '$$']) {
    /** @type {(this: any, original: (...args: unknown[]) => unknown, selector: unknown, ...rest: unknown[]) => Promise<unknown>} */
    const find = async function (original, selector, ...rest) {
      const at = asked.findIndex((a) => a.selector === selector);
      // Inside an element, only darn can tell WebdriverIO's own finds from the test's.
      const own = Boolean(this.parent) || at >= 0;
      let stack = this.parent || at < 0 ? callers() : asked.splice(at, 1)[0].stack;
      // In $(a).$(b), the second runs from a promise, and is where the first is.
      if (this.parent && !stack.length) stack = places.get(this.selector) ?? [];
      if (own) places.set(selector, stack);
      const way = wayTo(this);
      const call = { session: browser.sessionId, selectors: [...way ?? [], selector], list: name === '$$', stack };
      const answer = own && way && typeof selector === 'string' ? await ask({ call }) : undefined;
      if (answer?.error) throw new Error(answer.error);
      return original(answer?.selector ?? selector, ...rest);
    };
    browser.overwriteCommand(name, find);
    browser.overwriteCommand(name, find, true);
    const command = browser[name];
    Object.defineProperty(browser, name, {
      configurable: true,
      value(/** @type {unknown} */ selector, /** @type {unknown[]} */ ...rest) {
        const nearest = new Error().stack?.split('\n').slice(2).find((line) => !/@wdio[/\\]globals|@wdio[/\\]runner/.test(line)) ?? '';
        if (!nearest.includes('node_modules')) asked.push({ selector, stack: callers() });
        return command.call(this, selector, ...rest);
      },
    });
  }
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const hooks = {
  async before(_capabilities, specs, browser) {
    const file = relative(specs[0]);
    await ask({ log: { begin: selection.find((id) => id.startsWith(`${file}::`)), scope: file } });
    // With BiDi, a navigation does not pass the proxy.
    browser.overwriteCommand('url', async (/** @type {(...args: unknown[]) => unknown} */ open, /** @type {string} */ url, /** @type {unknown[]} */ ...rest) => (
      open((URL.canParse(url) && await ask({ call: { session: browser.sessionId, url } })) || url, ...rest)));
    if (settings.observe) direct(browser);
  },
  beforeHook: (_hook, context) => context?.test?.title.startsWith('"before each') && ask({ log: { begin: idOf(context.currentTest) } }),
  beforeTest: (_test, context) => ask({ log: { begin: idOf(context.test) } }),
  afterTest: (_test, context, { passed, error, skipped }) => !skipped && !context.test.pending
    && ask({ log: { id: idOf(context.test), result: { passed, error: error && String(error).slice(0, 8000) } } }),
  async afterHook(_hook, context, { error }) {
    if (!error || !context?.test?.title.startsWith('"before')) return;
    /** @type {any[]} */
    const stopped = [];
    context.test.parent.eachTest((/** @type {any} */ test) => test.state || stopped.push(idOf(test)));
    for (const id of stopped.filter((one) => selection.includes(one))) await ask({ log: { id, result: { passed: false, error: String(error).slice(0, 8000) } } });
  },
  onComplete: () => ask({ log: { end: true } }),
};

/** @param {any} loaded the user's config file */
function configure(loaded) {
  const base = loaded.config ?? loaded.default?.config ?? loaded.default;
  if (base.framework && base.framework !== 'mocha') throw new Error(`darn runs WebdriverIO only with Mocha, and the config names ${base.framework}`);
  const browsers = [base.capabilities ?? []].flat();
  const titles = selection.map((id) => id.split('::').slice(1).join(' ').replace(/[^\w\s]/g, '\\$&'));
  const { hostname, port } = new URL(settings.proxy);
  return {
    ...base, baseUrl: settings.url, protocol: 'http', hostname, port: Number(port), path: '/', user: undefined, key: undefined,
    specs: [...new Set(selection.map((id) => path.join(settings.root, id.split('::')[0])))],
    capabilities: [browsers.find((c) => /chrom/i.test(c.browserName ?? 'chrome')) ?? browsers[0]],
    services: base.services?.filter((/** @type {unknown} */ service) => !ELSEWHERE.test(String([service].flat()[0]))),
    maxInstances: 1, specFileRetries: 0, bail: 0, reporters: [], logLevel: 'error', outputDir: undefined,
    mochaOpts: { ...base.mochaOpts, grep: `^(${titles.join('|')})$`, invert: false, retries: 0, bail: false, ...(settings.observe && { timeout: 3_600_000 }) },
    ...Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, [hook, base[name] ?? []].flat()])),
  };
}

module.exports = { configure };
