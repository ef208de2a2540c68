// Wraps a suite's config: sets the URL, and has darn's support file loaded after the suite's own.
const fs = require('node:fs');
const path = require('node:path');
const { settings, ask } = require('../bridge.cjs');
const hits = require('../hits.cjs');
const scroll = require('../scroll.cjs');

/**
 * Writes the support file. It stands in the project, where the suite's bundler looks for its own settings.
 * @param {string} folder
 * @param {string | false} own
 */
function support(folder, own) {
  const file = path.join(folder, 'darn-harness.support.js');
  const told = { ...settings, selection: require(settings.selection) };
  fs.writeFileSync(file, [
    own ? `import ${JSON.stringify(path.resolve(folder, own))};` : '',
    `import { start } from ${JSON.stringify(path.join(__dirname, 'support.mjs'))};`,
    // As texts, these two are out of a transpiler's reach.
    `start(${JSON.stringify({ ...told, scripts: { hits: String(hits), scroll: String(scroll) } })});`,
  ].join('\n'));
  return file;
}

/** @param {any} loaded the module of the suite's config */
exports.configure = (loaded) => {
  const base = loaded.default?.default ?? loaded.default ?? loaded;
  const fixed = { video: false, screenshotOnRunFailure: false, retries: 0, reporter: 'spec', trashAssetsBeforeRuns: false };
  /** @param {string | undefined} own */
  const aimed = (own) => (settings.url && !(settings.asConfigured && own) ? { baseUrl: settings.url } : {});
  /**
   * @param {(event: string, handler: any) => void} on
   * @param {any} config
   */
  async function setupNodeEvents(on, config) {
    /** @type {Record<string, ((...args: any[]) => unknown) | undefined>} Cypress keeps one handler for each */
    const handlers = { 'after:spec': undefined, 'after:run': undefined };
    /** @type {typeof on} */
    const shared = (event, handler) => (event in handlers ? void (handlers[event] = handler) : on(event, handler));
    const changed = { ...config, ...await base.e2e?.setupNodeEvents?.(shared, config) };
    /** @type {(event: string, logOf: (...args: any[]) => object) => void} */
    const follow = (event, logOf) => on(event, async (/** @type {unknown[]} */ ...args) => {
      // One that collects videos or reports finds none.
      await Promise.resolve().then(() => handlers[event]?.(...args)).catch(() => {});
      await ask({ log: logOf(...args) });
    });
    follow('after:spec', (_, results) => ({ error: results.error ?? '' }));
    follow('after:run', () => ({ end: true }));
    return { ...changed, ...fixed, ...aimed(changed.baseUrl), supportFile: support(changed.projectRoot, changed.supportFile) };
  }
  return { ...base, ...fixed, e2e: { ...base.e2e, ...fixed, ...aimed(base.e2e?.baseUrl), setupNodeEvents } };
};
