// Carries out the steps that darn adds to a test, or only tries, as the commands that it would write for them.
import { Cypress, cy } from './globals.mjs';
import { alone, stable, standIn, waiting } from './queue.mjs';

/** @typedef {import('./chains.mjs').Subjects} Subjects */

/** @type {Record<string, string>} */
const KEYS = {
  Enter: '{enter}', Escape: '{esc}', ArrowDown: '{downArrow}', ArrowUp: '{upArrow}', ArrowLeft: '{leftArrow}', ArrowRight: '{rightArrow}',
  Home: '{home}', End: '{end}',
};

/** @type {Record<string, (value: string) => string[]>} */
const COMMANDS = {
  click: () => ['click'], dblclick: () => ['dblclick'], check: () => ['check'], hover: () => ['trigger', 'mouseover'],
  scrollIntoViewIfNeeded: () => ['scrollIntoView'], fill: (value) => ['type', value], selectOption: (value) => ['select', value],
  press: (key) => ['type', KEYS[key]], goBack: () => ['go', 'back'],
};

/**
 * @param {any} current the command at which the test is paused
 * @param {Subjects | undefined} subjects
 * @param {{method: string, value?: string}} action
 * @param {number} timeout
 * @param {string} scroll the source of scroll.cjs's function
 */
export async function act(current, subjects, { method, value = '' }, timeout, scroll) {
  const own = standIn(current, { chainerId: 'darn', query: false });
  const win = cy.state('window');
  if (method === 'wheel') return win.scrollBy({ top: Number(value), behavior: 'instant' });
  const [name, ...args] = method === 'goto' ? ['visit', value] : COMMANDS[method]?.(value) ?? [];
  const onPage = name === 'go' || name === 'visit';
  if (!onPage) await alone(waiting(own, subjects ?? [cy.$$('body')], timeout));
  if (method === 'scrollDown') return win.eval(`(${scroll})`)(cy.subject('darn')[0]);
  if (!name) throw new Error(`Cypress has no command for ${method}`);
  const fn = () => cy.now(name, ...(onPage ? [] : [cy.subject('darn')]), ...args, { log: false, ...(!onPage && { timeout }) });
  return alone(standIn(own, { name, args: [], fn })).then(() => null);
}

/**
 * Throws what keeps a pointer from an element, in the words that Cypress has for it.
 * @param {any} $el
 */
export function tryPointer($el) {
  Cypress.ensure.isNotDisabled($el, 'click');
  $el[0].scrollIntoView({ block: 'center', behavior: 'instant' });
  Cypress.ensure.isStrictlyVisible($el, 'click');
  const { x, y, width, height } = $el[0].getBoundingClientRect();
  const top = $el[0].getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  if (!top) throw new Error('the center of this element is hidden from view');
  if (!$el[0].contains(top)) throw new Error(`it is being covered by another element:\n\n${Cypress.dom.stringify(top)}`);
}

/** Ends Cypress's wait for a page that darn has kept from loading. */
export function stayOnPage() {
  if (cy.state('isStable') === false && cy.state('document')?.readyState === 'complete') cy.state('$autIframe').trigger('load');
  return stable();
}
