// What each of Playwright's methods does with its element, in darn's terms.

/** @typedef {{kind: string, options?: number, visible?: boolean, list?: boolean, types?: boolean}} Use `options` is that argument's position */

/**
 * @param {Use} use
 * @param {string} methods
 */
const all = (use, methods) => Object.fromEntries(methods.split(' ').map((method) => [method, use]));

/** @type {Record<string, Use>} */
const USES = {
  ...all({ kind: 'act', options: 0, visible: true }, 'click dblclick tap hover check uncheck clear selectText'),
  ...all({ kind: 'act', options: 1, visible: true }, 'setChecked selectOption dragTo'),
  ...all({ kind: 'act', options: 1, visible: true, types: true }, 'fill'),
  ...all({ kind: 'act', options: 1, types: true }, 'type pressSequentially'),
  ...all({ kind: 'act', options: 0 }, 'focus blur scrollIntoViewIfNeeded'),
  ...all({ kind: 'act', options: 1 }, 'press setInputFiles'),
  ...all({ kind: 'act', options: 2 }, 'dispatchEvent'),
  ...all({ kind: 'assert', options: 0 }, 'textContent innerText innerHTML inputValue isChecked isDisabled isEditable isEnabled'),
  ...all({ kind: 'assert', options: 0 }, 'boundingBox elementHandle screenshot ariaSnapshot waitFor waitForSelector'),
  ...all({ kind: 'assert', options: 1 }, 'getAttribute _expect'),
  ...all({ kind: 'assert', options: 2 }, 'evaluate evaluateHandle'),
  ...all({ kind: 'glance' }, 'isVisible isHidden $ $eval'),
  ...all({ kind: 'glance', list: true }, 'count all allTextContents allInnerTexts evaluateAll elementHandles $$ $$eval'),
};

/** The methods that a page or frame has too, but not with a selector as their first argument. */
const WITHOUT_SELECTOR = new Set(['evaluate', 'evaluateHandle', 'screenshot', 'ariaSnapshot', '_expect']);

/**
 * @param {string} expression
 * @param {{string?: string, regexSource?: string, regexFlags?: string}} expected
 */
function wordingOf(expression, { string, regexSource, regexFlags }) {
  if (expression.endsWith('.class')) return string ?? (regexFlags ? undefined : regexSource);
  return expression === 'to.have.text' ? string : undefined;
}

/**
 * @param {string} expression
 * @param {any} options
 */
function expectation(expression, { isNot, expectedNumber, expectedText = [], expectedValue }) {
  const list = /\.(array|count)$/.test(expression);
  const presence = /^to\.be\.(visible|attached|in\.viewport)$/.test(expression);
  const absence = /^to\.be\.(hidden|detached)$/.test(expression);
  const expectsNone = list && (expression.endsWith('count') ? expectedNumber === 0 : expectedText.length === 0);
  const passesOnNothing = isNot ? presence || (list && !expectsNone) : absence || expectsNone;
  /** @type {string[]} */
  const texts = expectedText.map((/** @type {any} */ t) => t.string ?? `/${t.regexSource}/${t.regexFlags ?? ''}`);
  const other = expectedNumber ?? expectedValue;
  return {
    kind: passesOnNothing ? 'absence' : 'assert', action: expression, list, strict: !list, negated: Boolean(isNot),
    visible: expression === (isNot ? 'to.be.hidden' : 'to.be.visible'),
    expected: other === undefined ? texts : [JSON.stringify(other)],
    wording: isNot ? undefined : wordingOf(expression, expectedText[0] ?? {}),
  };
}

/**
 * @param {string} method
 * @param {any[]} args without the selector
 * @param {boolean} strict whether the method is called on a locator
 */
function describe(method, args, strict) {
  if (method === '_expect') return expectation(args[0], args[1]);
  const { kind, visible, list, types } = USES[method];
  const step = { kind, action: method, visible, list, strict: strict && !list, typed: types ? String(args[0]) : undefined };
  if (method === 'selectOption') return { ...step, chosen: [args[0], args[0]?.label, args[0]?.value].find((v) => typeof v === 'string') };
  if (!method.startsWith('waitFor')) return step;
  const state = args[0]?.state ?? 'visible';
  return { ...step, kind: state === 'hidden' || state === 'detached' ? 'absence' : kind, visible: state === 'visible' };
}

module.exports = { USES, WITHOUT_SELECTOR, describe };
