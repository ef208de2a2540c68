// Playwright replaces its worker and its browser after each failing test, which takes longer than most tests do.
// Where a failure leaves nothing behind in the worker, darn has both kept, by calling that failure expected.
const fs = require('node:fs');
const path = require('node:path');
const { settings } = require('../bridge.cjs');

/** The annotation of a test whose failure only darn has called expected. */
const EXCUSED = 'darn-excused';

/**
 * Whether a test has no beforeAll or afterAll hook, and no worker fixture but Playwright's.
 * These fields are not public, so the answer is no if they are missing.
 * @param {any} test as a reporter gets it
 */
function selfContained(test) {
  for (let suite = test.parent; suite; suite = suite.parent) {
    if (!suite._hooks?.every((/** @type {{type: string}} */ hook) => hook.type.endsWith('Each'))) return false;
  }
  const builtIn = path.join(path.sep, 'playwright', 'lib', path.sep);
  /** @param {[string, any]} fixture */
  const perTest = ([name, value]) => !['browser', 'playwright'].includes(name) && !(Array.isArray(value) && value[1]?.scope === 'worker');
  return Boolean(test._testType?.fixtures?.every((/** @type {any} */ { fixtures, location }) => location.file.includes(builtIn) || Object.entries(fixtures).every(perTest)));
}

/**
 * Called when a browser's last context has closed.
 * @param {import('@playwright/test').TestInfo | undefined} test
 */
function keepWorker(test) {
  if (test?.status !== 'failed' || test.expectedStatus !== 'passed') return;
  if (!JSON.parse(fs.readFileSync(settings.excusable, 'utf8')).includes(test.testId)) return;
  test.expectedStatus = 'failed';
  test.annotations.push({ type: EXCUSED });
}

/** @param {import('@playwright/test/reporter').TestCase} test */
const excused = (test) => test.annotations.some(({ type }) => type === EXCUSED);

module.exports = { selfContained, keepWorker, excused };
