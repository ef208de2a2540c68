// Tells darn which tests there are and how each one ends.
const path = require('node:path');
const { settings, send, ask } = require('../bridge.cjs');
const { selfContained, excused } = require('./worker.cjs');

/** @typedef {import('@playwright/test/reporter').TestCase} TestCase */
/** @typedef {import('@playwright/test/reporter').Suite} Suite */

/** @param {import('@playwright/test/reporter').TestError} error */
function describe({ message, value, location }) {
  const text = (message ?? value ?? '').slice(0, 8000);
  return location ? `${text.trimEnd()}\n    at ${location.file}:${location.line}` : text;
}

/**
 * The tests of the projects that a project depends on, and of those that they depend on.
 * @param {Suite} project
 * @param {Suite} root
 * @returns {TestCase[]}
 */
function setupOf(project, root) {
  const needed = root.suites.filter(({ title }) => project.project()?.dependencies.includes(title));
  return [...new Set(needed.flatMap((other) => [...setupOf(other, root), ...other.allTests()]))];
}

/**
 * The tests that come before one in its serial group.
 * @param {TestCase} test
 */
function earlier(test) {
  /** @type {TestCase[]} */
  let group = [];
  for (let /** @type {any} */ suite = test.parent; suite; suite = suite.parent) {
    if (suite._parallelMode === 'serial') group = suite.allTests();
  }
  return group.slice(0, Math.max(group.indexOf(test), 0));
}

/**
 * @param {TestCase} test
 * @param {TestCase[]} setup
 */
function listed(test, setup) {
  const { name = '', use = {} } = test.parent.project() ?? {};
  let file = test.parent;
  while (file.type !== 'file' && file.parent) file = file.parent;
  const spec = file.location?.file ?? test.location.file;
  return {
    id: test.id, title: test.title, groups: test.titlePath().slice(3, -1).filter(Boolean), tags: test.tags,
    file: path.relative(settings.root, spec).split(path.sep).join('/'),
    line: spec === test.location.file ? test.location.line : 0,
    project: name, browser: use.browserName ?? use.defaultBrowserType ?? 'chromium', locale: use.locale ?? 'en-US',
    skipped: test.expectedStatus === 'skipped', after: [...setup, ...earlier(test)].map(({ id }) => id), selfContained: selfContained(test),
  };
}

class Reporter {
  printsToStdio() {
    return true; // or Playwright adds a reporter that does
  }

  /**
   * @param {unknown} _config
   * @param {Suite} root
   */
  onBegin(_config, root) {
    for (const project of root.suites) {
      const setup = setupOf(project, root);
      for (const test of project.allTests()) send({ log: { tests: [listed(test, setup)] } });
    }
  }

  /**
   * @param {TestCase} test
   * @param {import('@playwright/test/reporter').TestResult} result
   */
  onTestEnd(test, result) {
    if (result.status === 'skipped' || result.status === 'interrupted') return;
    const passed = result.status === test.expectedStatus && !excused(test);
    send({ log: { id: test.id, result: { passed, error: result.errors.map(describe).join('\n\n') } } });
  }

  /** @param {import('@playwright/test/reporter').TestError} error */
  onError(error) {
    send({ log: { error: describe(error) } });
  }

  // Waiting for an answer makes sure that darn has read everything before this process exits.
  async onExit() {
    await ask({ log: { end: true } });
  }
}

module.exports = Reporter;
