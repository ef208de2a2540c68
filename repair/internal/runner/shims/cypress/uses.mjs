// What each of Cypress's commands and assertions does with its element, in darn's terms.
import { Cypress } from './globals.mjs';

/**
 * @typedef {object} Use
 * @property {Record<string, unknown>} step
 * @property {any} [worded] the assertion whose last argument is the step's wording
 * @property {($el: any) => unknown} [read] what the assertion looks at
 */

/** @type {Record<string, string>} */
const ACTIONS = {
  click: 'click', rightclick: 'click', realClick: 'click', realTouch: 'tap', submit: 'click', dblclick: 'dblclick', check: 'check',
  uncheck: 'uncheck', clear: 'clear', focus: 'focus', blur: 'blur', realHover: 'hover', trigger: 'dispatchEvent', type: 'fill',
  scrollIntoView: 'scrollIntoViewIfNeeded', scrollTo: 'scrollTo', selectFile: 'setInputFiles', select: 'selectOption',
};
const NEEDS_NO_SIGHT = /^(submit|focus|blur|scrollIntoView|scrollTo|selectFile)$/;

/** @param {any} command */
export const isAction = (command) => Object.hasOwn(ACTIONS, command.get('name')) && !command.get('query');
/** @param {any} command */
export const isReading = (command) => /^(its|invoke)$/.test(command.get('name'));
/** @param {any} command */
export const optionsOf = (command) => command.get('args').findLast(Cypress._.isPlainObject) ?? {};

/**
 * Whether an assertion asks only what an action waits for anyway.
 * @param {any} assertion
 */
export const readies = (assertion) => /^(exist|be\.(visible|enabled)|(not\.be|be\.not)\.disabled)$/.test(assertion.get('args')[0]);

/**
 * @param {any} command
 * @returns {Use}
 */
export function action(command) {
  const name = command.get('name');
  const [first] = command.get('args');
  const { force, multiple } = optionsOf(command);
  const together = Boolean(multiple) || /check|clear/.test(name);
  const typed = name === 'type' ? String(first).replace(/\{[^{}]+\}/g, '') : undefined;
  const other = typed === '' ? 'press' : name === 'trigger' && /^mouse(over|enter)$/.test(first) && 'hover';
  return {
    step: {
      kind: 'act', action: other || ACTIONS[name], visible: !force && !NEEDS_NO_SIGHT.test(name), strict: !together, together, typed,
      chosen: name === 'select' && typeof first === 'string' ? first : undefined,
    },
  };
}

/**
 * @param {any} assertion
 * @param {string} reading the method that has been invoked on the element, if any
 * @returns {Use & {rank: number}} the higher the rank, the more it says
 */
function expectation(assertion, reading) {
  const [chainers, ...values] = assertion.get('args');
  const words = typeof chainers === 'string' ? chainers.split('.') : [];
  const word = words.at(-1) ?? '';
  const negated = words.includes('not');
  const expected = values.slice(-1).map(String);
  /** @type {(rank: number, action: string, step?: object, read?: Use['read']) => Use & {rank: number}} */
  const use = (rank, name, step, read) => ({ rank, read, step: { kind: 'assert', action: name, negated, ...step } });
  const compares = /^(eq|eql|equals?)$/.test(word);
  if (reading === 'length' ? compares : !reading && /^length(Of)?$/.test(word)) {
    return use(4, 'to.have.count', { list: true, expected, ...(!negated && values[0] === 0 && { kind: 'absence' }) }, ($el) => $el.length);
  }
  if (reading ? reading === 'text' && (compares || /^(contain|include)s?$/.test(word)) : /^(text|contains?|includes?)$/.test(word)) {
    const wording = !negated && typeof values[0] === 'string' ? values[0] : undefined;
    return { ...use(5, 'to.have.text', { expected, wording }, ($el) => $el.text().replace(/\s+/g, ' ').trim()), worded: assertion };
  }
  if (reading || !word) return use(2, reading === 'text' ? 'innerText' : 'evaluate', { negated: false, list: reading === 'length' });
  if (word === 'exist') return negated ? use(6, 'to.be.attached', { kind: 'absence' }) : use(0, 'to.be.attached');
  if (word === 'visible' || word === 'hidden') {
    const visible = (word === 'visible') !== negated;
    return use(1, visible ? 'to.be.visible' : 'to.be.hidden', { negated: false, visible });
  }
  if (/^(checked|disabled|enabled|focused|selected|empty)$/.test(word)) return use(3, `to.be.${word}`);
  if (word === 'value') return use(3, 'to.have.value', { expected }, ($el) => $el.val());
  if (word === 'class') return { ...use(3, 'to.have.class', { expected, wording: negated ? undefined : expected[0] }, ($el) => $el.attr('class')), worded: assertion };
  if (word === 'attr' && values.length > 1) return use(3, 'to.have.attribute.value', { expected }, ($el) => $el.attr(values[0]));
  if (word === 'attr') return use(3, `to.have.the.attribute.${values[0]}`);
  return use(2, `to.${words.filter((w) => w !== 'not' && w !== 'to').join('.').replace(/^be\./, 'match.')}`, { list: words.includes('length') });
}

/**
 * Describes the assertions that Cypress retries together, by the one that says most. With none, the element has to exist.
 * @param {any[]} assertions
 * @param {any} [follower] the command that takes the element: a reading, or the next one in the chain
 * @returns {Use}
 */
export function check(assertions, follower) {
  const reading = follower && isReading(follower) ? String(follower.get('args').find((/** @type {unknown} */ arg) => !Cypress._.isPlainObject(arg))) : '';
  const uses = assertions.map((assertion) => expectation(assertion, reading));
  const name = follower?.get('name');
  const inspects = reading || /^(then|each|spread)$/.test(name);
  const plain = { kind: 'assert', action: reading === 'text' ? 'innerText' : inspects ? 'evaluate' : 'waitFor', leads: Boolean(follower) };
  const best = Cypress._.maxBy(uses, 'rank') ?? { step: plain };
  const list = uses.some(({ step }) => step.list) || reading === 'length' || (!uses.length && name === 'each');
  const strict = !uses.length && name === 'within';
  return { ...best, step: { ...best.step, list, strict, together: !list && !strict, visible: !list && uses.some(({ step }) => step.visible) } };
}
