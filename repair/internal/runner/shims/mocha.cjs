// A reporter for Mocha that lists or selects the tests, and tells darn when each one begins and how it ends.
const fs = require('node:fs');
const path = require('node:path');
const { settings, ask } = require('./bridge.cjs');

/** @type {string[] | null} */
const selection = require(settings.selection);

/** @param {any} runnable */
const fileOf = (runnable) => (runnable.file ? path.relative(settings.root, runnable.file) : '.');
/** @param {any} test */
const idOf = (test) => [fileOf(test), ...test.titlePath()].join('::');
/** @type {(suite: any) => any[]} */
const testsOf = (suite) => [...suite.tests, ...suite.suites.flatMap(testsOf)];

/** @param {any} test */
function describe(test) {
  const source = fs.readFileSync(test.file, 'utf8');
  // Mocha keeps a test's code, but not its place.
  const once = test.body && source.indexOf(test.body) === source.lastIndexOf(test.body);
  const line = once && source.includes(test.body) ? source.slice(0, source.indexOf(test.body)).split('\n').length : 0;
  return {
    id: idOf(test), title: test.title, groups: test.titlePath().slice(0, -1), file: fileOf(test), line,
    tags: test.fullTitle().match(/@\S+/g), skipped: test.isPending(),
  };
}

/** @param {any} suite */
function select(suite) {
  suite.tests = suite.tests.filter((/** @type {any} */ test) => selection?.includes(idOf(test)));
  suite.suites.forEach(select);
}

class Reporter {
  /** @param {any} runner */
  constructor(runner) {
    /** @type {Promise<unknown>} */
    this.told = Promise.resolve();
    /** @param {object} log */
    const tell = (log) => { this.told = ask({ log }); };
    if (!selection) tell({ tests: testsOf(runner.suite).map(describe) });
    select(runner.suite);

    // Each test and hook starts only when darn knows of it, and has all the time that darn takes.
    const runnable = Object.getPrototypeOf(Object.getPrototypeOf(testsOf(runner.suite)[0] ?? new Map()));
    const { run } = runnable;
    const told = () => this.told;
    if (run) {
      runnable.run = function (/** @type {unknown} */ done) {
        this.retries(0);
        told().then(() => run.call(this, done));
      };
      if (settings.observe) runnable.resetTimeout = () => {};
      if (settings.observe) runnable.timeout = function (/** @type {unknown[]} */ ...args) { return args.length ? this : 0; };
    }

    runner.on('suite', (/** @type {any} */ suite) => testsOf(suite).length && tell({ begin: idOf(testsOf(suite)[0]), scope: fileOf(suite) }));
    runner.on('test', (/** @type {any} */ test) => tell({ begin: idOf(test) }));
    runner.on('pass', (/** @type {any} */ test) => tell({ id: idOf(test), result: { passed: true } }));
    runner.on('fail', (/** @type {any} */ failed, /** @type {Error} */ error) => {
      // A hook that fails before a test takes all that were to follow with it.
      const rest = failed.title.startsWith('"before') ? testsOf(failed.parent).filter((test) => !test.state) : [failed.ctx?.currentTest];
      for (const test of failed.type === 'hook' ? rest : [failed]) {
        tell(test?.file ? { id: idOf(test), result: { passed: false, error: String(error).slice(0, 8000) } } : { error: String(error) });
      }
    });
  }

  /**
   * @param {number} failures
   * @param {(failures: number) => void} exit
   */
  done(failures, exit) {
    ask({ log: { end: true } }).then(() => exit(failures));
  }
}

module.exports = Reporter;
