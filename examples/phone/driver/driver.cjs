// Answers as UiAutomator2 and XCUITest do, from a file of screens. ../README.md gives its format.
const { BaseDriver, errors } = require('appium/driver');
const { App } = require('./app.cjs');
const { find, scrollsTo } = require('./find.cjs');
const { screenshot } = require('./screenshot.cjs');

const REFERENCE = 'element-6066-11e4-a52e-4f735466cecf';

/** @typedef {import('./app.cjs').View} View */

class ReplayDriver extends /** @type {any} */ (BaseDriver) {
  locatorStrategies = ['id', 'name', 'xpath', 'class name', 'css selector', 'accessibility id', '-android uiautomator', '-ios predicate string', '-ios class chain'];
  desiredCapConstraints = { app: { presence: true, isString: true } };
  /** @type {App} */
  app = /** @type {any} */ (undefined);

  /** @param {any[]} capabilities */
  async createSession(...capabilities) {
    const [id, granted] = await super.createSession(...capabilities);
    this.app = new App(await this.helpers.configureApp(granted.app, ['.xml']));
    return [id, granted];
  }

  /** @type {(strategy: string, selector: string, all: boolean, inside?: string) => Promise<unknown>} */
  async findElOrEls(strategy, selector, all, inside) {
    /** @type {View[]} */
    let found = [];
    const look = () => (found = find(inside ? this.view(inside) : this.app.render(), strategy, selector, this.app.name)).length > 0;
    if (scrollsTo(strategy, selector) && !look()) {
      while (this.app.scroll(-1));
      while (!look() && this.app.scroll(1));
    }
    await this.implicitWaitForCondition(async () => look()).catch((/** @type {Error} */ error) => {
      if (!/Condition unmet/.test(error.message)) throw error;
    });
    if (!all && !found.length) throw new errors.NoSuchElementError();
    const references = found.map((view) => ({ [REFERENCE]: view.key }));
    return all ? references : references[0];
  }

  /** @param {string} key */
  view(key) {
    const view = this.app.views().find((shown) => shown.key === key);
    if (!view) throw new errors.StaleElementReferenceError();
    return view;
  }

  async getPageSource() { return this.app.source(); }
  async getScreenshot() { return screenshot(this.app).toString('base64'); }
  async getWindowRect() { return { x: 0, y: 0, ...this.app.size }; }
  async back() { this.app.back(); }

  /** @param {string} key */
  async click(key) {
    const { x, y, width, height } = this.view(key).box;
    this.app.tap(x + width / 2, y + height / 2);
  }

  /** @param {{actions: {type: string, x?: number, y?: number}[]}[]} devices */
  async performActions(devices) {
    const [from, to = from] = devices.flatMap((device) => device.actions).filter((action) => action.type === 'pointerMove');
    if (from === to) this.app.tap(Number(from.x), Number(from.y));
    else this.app.scroll(Math.sign(Number(from.y) - Number(to.y)));
  }

  /** @type {(script: string, args: any) => Promise<unknown>} */
  async execute(script, args) {
    if (script === 'replay: trail') return this.app.trail;
    if (script !== (this.app.ios ? 'mobile: scroll' : 'mobile: scrollGesture')) throw new errors.UnknownCommandError();
    const more = this.app.scroll([args].flat()[0].direction === 'down' ? 1 : -1);
    return this.app.ios ? null : more;
  }

  /** @type {(text: string | string[], key: string) => Promise<void>} */
  async setValue(text, key) { this.app.type(this.view(key), [text].flat().join('')); }
  /** @param {string} key */
  async clear(key) { this.app.type(this.view(key), ''); }
  /** @type {(name: string, key: string) => Promise<string | null>} */
  async getAttribute(name, key) { return this.view(key).getAttribute(name); }
  /** @param {string} key */
  async getText(key) { return ['text', 'value', 'label'].map((name) => this.view(key).getAttribute(name)).find(Boolean) ?? ''; }
  /** @param {string} key */
  async getElementRect(key) { return this.view(key).box; }
  /** @param {string} key */
  async elementDisplayed(key) { return ['displayed', 'visible'].every((name) => this.view(key).getAttribute(name) !== 'false'); }
  /** @param {string} key */
  async elementEnabled(key) { return this.view(key).getAttribute('enabled') !== 'false'; }
}

module.exports = { ReplayDriver };
