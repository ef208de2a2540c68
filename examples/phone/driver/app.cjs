// An app as a file describes it: a stack of screens, some variables, and how far each screen is scrolled.
const fs = require('node:fs');
const { DOMParser, XMLSerializer } = require('@xmldom/xmldom');
const { draw, children } = require('./draw.cjs');

/**
 * @typedef {import('@xmldom/xmldom').Element} Node
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {Node & {key: string, box: Box, written: Node}} View a node of the page source, and the one in the file that it is drawn from
 */

class App {
  /** @type {Record<string, string>} */
  variables = {};
  /** @type {Record<string, number>} the rows that are scrolled out, by screen */
  offsets = {};
  /** @type {string[]} the screens that taps have led to */
  trail = [];
  /** @type {View | undefined} */
  drawn;

  /** @param {string} file */
  constructor(file) {
    const root = /** @type {Node} */ (new DOMParser().parseFromString(fs.readFileSync(file, 'utf8'), 'text/xml').documentElement);
    this.screens = children(root);
    this.name = root.getAttribute('name') ?? '';
    this.ios = root.getAttribute('platform') === 'ios';
    this.size = this.ios ? { width: 390, height: 844 } : { width: 1080, height: 2160 };
    this.stack = [this.screens[0]];
  }

  get screen() { return this.stack.at(-1) ?? this.named('home'); }

  /** @param {string} name */
  named(name) {
    const screen = this.screens.find((s) => s.getAttribute('name') === name);
    if (!screen) throw new Error(`the app has no screen named ${name}`);
    return screen;
  }

  render() { return (this.drawn ??= draw(this)); }
  views() { return /** @type {View[]} */ ([this.render(), ...this.render().getElementsByTagName('*')]); }
  source() { return `<?xml version="1.0" encoding="UTF-8"?>${new XMLSerializer().serializeToString(this.render())}`; }

  /** @param {string} text */
  fill(text) { return text.replace(/\{(\w+)\}/g, (_, name) => this.variables[name] ?? ''); }

  /** @type {(x: number, y: number) => void} */
  tap(x, y) {
    const under = this.views().filter(({ box }) => box.x <= x && x < box.x + box.width && box.y <= y && y < box.y + box.height);
    const node = under.map((view) => view.written).findLast((written) => ['tap', 'swap', 'set'].some((name) => written?.hasAttribute(name)));
    if (!node || (node.hasAttribute('needs') && !this.variables[node.getAttribute('needs') ?? ''])) return;
    for (const [, name, value] of (node.getAttribute('set') ?? '').matchAll(/(\w+)=([^;]*)/g)) this.variables[name] = this.fill(value);
    const to = node.getAttribute('tap') ?? node.getAttribute('swap');
    if (to === 'back' || node.hasAttribute('swap') || this.screen.hasAttribute('popup')) this.stack.pop();
    if (to && to !== 'back') {
      // To open a screen that is open already is to return to it.
      const open = this.stack.indexOf(this.named(to));
      this.stack.splice(open < 0 ? this.stack.length : open, Infinity, this.named(to));
      this.trail.push(to);
    }
    this.drawn = undefined;
  }

  back() {
    if (this.stack.length > 1 || !this.ios) this.stack.pop();
    this.drawn = undefined;
  }

  /** @type {(view: View, text: string) => void} */
  type(view, text) {
    this.variables[view.written.getAttribute('bind') ?? view.key] = text;
    this.drawn = undefined;
  }

  /**
   * Scrolls the screen's list by all but one of the rows in sight, and reports whether it moved.
   * @param {number} direction
   */
  scroll(direction) {
    const list = [...this.screen.getElementsByTagName('*')].find((node) => node.hasAttribute('rows'));
    const name = this.screen.getAttribute('name') ?? '';
    const [rows, was] = [Number(list?.getAttribute('rows')), this.offsets[name] ?? 0];
    if (list) this.offsets[name] = Math.max(0, Math.min(was + direction * (rows - 1), children(list).length - rows));
    this.drawn = undefined;
    return (this.offsets[name] ?? 0) !== was;
  }
}

module.exports = { App };
