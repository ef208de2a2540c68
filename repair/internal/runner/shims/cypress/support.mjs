// Runs after the suite's support file and before each spec: selects the tests, and tells darn how each one ends.
import { connect, converse } from './connection.mjs';
import { Cypress } from './globals.mjs';
import { observe } from './steps.mjs';

/**
 * @typedef {object} Settings
 * @property {string} url
 * @property {string} socket the bridge's address
 * @property {boolean} observe
 * @property {string[]} [origins]
 * @property {string[]} selection the tests' ids
 * @property {{hits: string, scroll: string}} scripts
 */

/** Stands in an id for a part of a title that only the run tells. */
const UNKNOWN = /[\u{F0000}-\u{FFFFD}]/u;

/** @type {(suite: any) => any[]} */
const testsOf = (suite) => [...suite.tests, ...suite.suites.flatMap(testsOf)];

/**
 * Leaves out the tests that are not selected, and returns the function that gives the id of any other.
 * @param {string[]} selection
 * @returns {(test: any) => string | undefined}
 */
function select(selection) {
  /** @type {(test: any) => string | undefined} */
  const idOf = (test) => {
    const own = [Cypress.spec.absolute, ...test.titlePath()].join('::');
    return selection.find((id) => own.endsWith(`/${id}`)) ?? selection.find((id) => UNKNOWN.test(id)
      && new RegExp(`/${id.split(UNKNOWN).map(Cypress._.escapeRegExp).join('.*')}$`, 's').test(own));
  };
  const suites = Object.getPrototypeOf(Cypress.mocha.getRootSuite());
  const { addTest } = suites;
  suites.addTest = function (/** @type {any} */ test) {
    test.parent = this;
    return idOf(test) ? addTest.call(this, test) : this;
  };
  return idOf;
}

/**
 * Has a beforeEach hook that fails cost its own test alone. Mocha would leave out the rest of the suite.
 * @param {any} runner
 */
function confineHooks(runner) {
  /** @type {unknown} */
  let failure;
  runner.on('test', () => { failure = undefined; });
  runner.on('hook', (/** @type {any} */ hook) => {
    if (hook.hookName !== 'before each' || Object.hasOwn(hook, 'run')) return;
    const { run } = hook;
    hook.run = (/** @type {(error?: unknown) => void} */ done) => (failure ? done() : run.call(hook, (/** @type {unknown} */ error) => {
      if (!error || hook.isPending()) return done(error);
      failure = error;
      runner.test.fn = () => { throw error; };
      return done();
    }));
  });
}

/**
 * Has cy.visit and cy.request go to the deployment in place of the origins that stand for it.
 * @param {Settings} settings
 * @param {(log: object) => void} tell
 */
function redirect({ url, origins }, tell) {
  /** @type {(address: any) => any} */
  const aim = (address) => {
    if (typeof address?.url === 'string') return { ...address, url: aim(address.url) };
    const origin = typeof address === 'string' && origins?.find((other) => `${address}/`.startsWith(`${other}/`));
    return origin ? new URL(url).origin + address.slice(origin.length) : address;
  };
  Cypress.on('command:start', (/** @type {any} */ command) => {
    const name = command.get('name');
    if (name !== 'visit' && name !== 'request') return;
    command.set('args', command.get('args').map((/** @type {unknown} */ arg, /** @type {number} */ i) => (i < 2 ? aim(arg) : arg)));
    const [target] = command.get('args');
    if (name === 'visit') tell({ opened: new URL(target?.url ?? target, Cypress.config('baseUrl') ?? location.href).href });
  });
}

/** @param {Settings} settings */
export function start(settings) {
  connect(settings.socket);
  /** @type {Promise<unknown>} */
  let told = Promise.resolve();
  /** @param {object} log */
  const tell = (log) => { told = converse({ log }); };
  const idOf = select(settings.selection);
  const runner = Cypress.mocha.getRunner();
  Cypress.getTestRetries = () => 0;
  confineHooks(runner);
  redirect(settings, tell);

  runner.on('suite', (/** @type {any} */ suite) => testsOf(suite).length && tell({ begin: idOf(testsOf(suite)[0]), scope: idOf(testsOf(suite)[0])?.split('::')[0] }));
  runner.on('test', (/** @type {any} */ test) => tell({ begin: idOf(test) }));
  runner.on('pass', (/** @type {any} */ test) => idOf(test) && tell({ id: idOf(test), result: { passed: true } }));
  runner.on('fail', (/** @type {any} */ failed, /** @type {Error} */ error) => {
    const text = `${error.name}: ${error.message}`.slice(0, 8000);
    // A hook that fails before all tests takes them with it.
    const lost = failed.hookName === 'before all' ? testsOf(failed.parent) : [failed.type === 'hook' ? failed.ctx?.currentTest : failed];
    for (const id of lost.map((test) => test && idOf(test))) tell(id ? { id, result: { passed: false, error: text } } : { error: text });
  });
  Cypress.on('test:before:run:async', () => told);
  Cypress.on('test:after:run:async', () => told);
  if (settings.observe) observe(settings.scripts);
}
