// Preloaded into Mocha. Says where each of Selenium's finds comes from.
const { createRequire } = require('node:module');
const path = require('node:path');
const { settings } = require('./bridge.cjs');
const { callers } = require('./callers.cjs');

if (settings.observe) {
  const { WebDriver } = createRequire(path.join(settings.root, 'index.js'))('selenium-webdriver');
  const { execute, wait } = WebDriver.prototype;
  /** @type {import('./callers.cjs').Site[]} a wait polls from a timer, with none of the test's frames */
  let waiting = [];

  WebDriver.prototype.wait = function (/** @type {unknown[]} */ ...args) {
    waiting = callers();
    const waited = wait.apply(this, args);
    const done = () => { waiting = []; };
    waited.then(done, done);
    return waited;
  };
  WebDriver.prototype.execute = function (/** @type {any} */ command) {
    if (/^find(Child)?Elements?$/.test(command.getName())) command.setParameter('darn', waiting.length ? waiting : callers());
    return execute.call(this, command);
  };
}
