// Preloaded into every Node process of a run. Sets the URL and the browser, and listens for passwords.
// It does nothing else, unless darn asks to observe the run.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');
const { settings, ask } = require('../bridge.cjs');
const { describeApp } = require('./app.cjs');
const { freePort } = require('./devtools.cjs');
const { tellPasswords } = require('./passwords.cjs');

/** @param {{baseURL?: string}} [use] */
const aim = (use) => ({
  ...use, baseURL: (settings.asConfigured && use?.baseURL) || settings.url, connectOptions: undefined, trace: 'off', video: 'off', screenshot: 'off',
});

/**
 * Called by the wrapper config with the user's own.
 * @param {any} loaded
 */
async function configure(loaded) {
  const base = await (loaded?.default ?? loaded);
  if (settings.describe) {
    await ask({ log: { app: describeApp(base), end: true } });
    process.exit(0);
  }
  return {
    ...base, use: aim(base.use), webServer: undefined, shard: null, maxFailures: 0, globalTimeout: 0, repeatEach: 1,
    updateSnapshots: 'none', captureGitInfo: { commit: false, diff: false },
    projects: base.projects?.map((/** @type {any} */ project) => ({ ...project, use: aim(project.use), repeatEach: 1 })),
  };
}
Object.assign(globalThis, { [Symbol.for('darn.config')]: configure });

/**
 * Loads a shim under a name inside playwright-core, so that errors point at the test and not at us.
 * @param {string} name
 * @returns {any}
 */
function loadHidden(name) {
  const module = { exports: {} };
  const source = fs.readFileSync(path.join(__dirname, name), 'utf8');
  vm.compileFunction(source, ['module', 'require'], { filename: path.join(settings.core, 'lib', `darn-${name}`) })(module, require);
  return module.exports;
}

/**
 * Has page.goto open the deployment in place of the origins that stand for it.
 * @param {any} launched a browser, or a context
 */
function redirect(launched) {
  if (!settings.origins?.length) return launched;
  if (launched.newContext) {
    const newContext = launched.newContext;
    launched.newContext = async (/** @type {unknown[]} */ ...args) => redirect(await newContext.apply(launched, args));
    return launched;
  }
  /** @param {any} page */
  const aimPage = (page) => {
    const goto = page.goto;
    page.goto = (/** @type {string} */ url, /** @type {unknown} */ options) => {
      const { origin, href } = URL.canParse(url) ? new URL(url) : { origin: '', href: '' };
      return goto.call(page, settings.origins?.includes(origin) ? new URL(settings.url).origin + href.slice(href.indexOf('/', 8)) : url, options);
    };
  };
  launched.pages().forEach(aimPage);
  return launched.on('page', aimPage);
}

/** @param {any} playwright */
function harness(playwright) {
  const { chromium } = playwright;
  const observer = settings.observe ? loadHidden('steps.cjs') : undefined;
  for (const [method, at] of Object.entries({ launch: 0, launchPersistentContext: 1 })) {
    for (const type of [chromium, playwright.firefox, playwright.webkit]) {
      const plain = type[method];
      type[method] = async (/** @type {any[]} */ ...args) => tellPasswords(await plain.apply(type, args));
    }
    const launch = chromium[method];
    chromium[method] = async (/** @type {any[]} */ ...args) => {
      // The runner calls launch() bare, and keeps the user's options aside.
      const options = { ...(playwright._defaultLaunchOptions ?? chromium._defaultLaunchOptions), ...args[at] };
      args[at] = { ...options, executablePath: settings.browser, channel: undefined, headless: true };
      if (!observer) return redirect(await launch.apply(chromium, args));
      // With every frame in the page's own process, one connection reads them all.
      const port = await freePort();
      const own = (options.args ?? []).filter((/** @type {string} */ arg) => !arg.startsWith('--remote-debugging-port'));
      args[at].args = [...own, `--remote-debugging-port=${port}`, '--disable-site-isolation-trials'];
      return observer.observe(redirect(await launch.apply(chromium, args)), port);
    };
  }
}

// The request fixture sends from Node, and not from the browser. It follows a redirect with a new request.
for (const client of settings.headers ? [require('node:http'), require('node:https')] : []) {
  const request = /** @type {(...args: any[]) => any} */ (client.request);
  client.request = (/** @type {any[]} */ ...args) => {
    const sent = request(...args);
    if (`${sent.protocol}//${sent.getHeader('host')}` === new URL(settings.url).origin && !sent.headersSent) {
      for (const [name, values] of Object.entries(settings.headers ?? {})) sent.setHeader(name, values);
    }
    return sent;
  };
}

const harnessed = new WeakSet();
const modules = /** @type {any} */ (Module);
const load = modules._load;
modules._load = function (/** @type {string} */ request, /** @type {unknown[]} */ ...rest) {
  const loaded = load.call(this, request, ...rest);
  if (request === 'playwright-core' && loaded.chromium && !harnessed.has(loaded)) {
    harnessed.add(loaded);
    harness(loaded);
  }
  return loaded;
};
