// Remembers the queries that led to each subject, and finds elements by such queries.
import { Cypress, cy } from './globals.mjs';
import { standIn } from './queue.mjs';

/** @typedef {import('./stacks.mjs').Site} Site */
/** @typedef {{kind: string, text?: string, flags?: string}} Value */
/** @typedef {{method?: string, style?: string, arg?: Value, options?: {name: string, value: Value}[], stack?: Site[]}} Link */
/** @typedef {[unknown, ...Function[]]} Subjects Cypress's form of a subject: a value, and the queries to apply to it */
/** @typedef {{root: Subjects, chain: Link[], timeout: number}} Origin a chain, and the subject that it starts from */

const QUERIES = /^(get|find|contains|eq|first|last|not|filter|shadow|focused|children|closest|parents?|siblings|(next|prev)(All)?|find(All)?By(Role|Text|LabelText|PlaceholderText|AltText|Title|TestId|DisplayValue))$/;

/** @type {WeakMap<Function, Origin>} by the last query of a subject */
export const origins = new WeakMap();
/** @type {WeakMap<Element, {origin: Origin, subjects: Subjects, elements: Element[]}>} the step that had each one last */
const found = new WeakMap();

/**
 * @param {unknown} value
 * @returns {Value}
 */
function encode(value) {
  if (typeof value === 'string') return { kind: 'string', text: value };
  if (Cypress._.isRegExp(value)) return { kind: 'regexp', text: /** @type {RegExp} */ (value).source, flags: /** @type {RegExp} */ (value).flags };
  if (typeof value === 'number' || typeof value === 'boolean') return { kind: 'literal', text: String(value) };
  throw new TypeError('not a value that a locator takes');
}

/** @param {Value} value */
const decode = ({ kind, text = '', flags }) => (kind === 'regexp' ? new RegExp(text, flags) : kind === 'literal' ? JSON.parse(text) : text);

/**
 * Describes a query, or returns nothing if it finds no elements or its arguments are beyond us.
 * @param {string} name
 * @param {any[]} args
 * @returns {Link | undefined}
 */
export function link(name, args) {
  const [arg, hasText] = args.filter((value) => value !== undefined && !Cypress._.isPlainObject(value));
  const options = Cypress._.omit({ hasText, ...args.find(Cypress._.isPlainObject) }, 'timeout', 'log');
  try {
    return QUERIES.test(name) ? {
      style: name, arg: arg === undefined ? undefined : encode(arg),
      options: Object.entries(options).filter(([, v]) => v !== undefined).map(([option, v]) => ({ name: option, value: encode(v) })),
    } : undefined;
  } catch {
    return undefined;
  }
}

/** The subject that cy.get starts from: the page, or what cy.within has narrowed it to. */
export const scope = () => /** @type {Subjects} */ (cy.state('withinSubjectChain') ?? [undefined]);

/** @param {Subjects} subjects */
function elementsOf(subjects) {
  try {
    return /** @type {Element[]} */ (cy.getSubjectFromChain(subjects).toArray());
  } catch {
    return [];
  }
}

/**
 * Notes what a step's queries have found. After an assertion or an action, Cypress goes on with only the elements.
 * @param {Origin} origin
 * @param {Subjects} subjects
 */
export function remember(origin, subjects) {
  const elements = elementsOf(subjects);
  for (const el of elements) found.set(el, { origin, subjects, elements });
}

/**
 * Returns where a subject comes from, and the form in which to use it. Its chain is empty if no queries lead to it now.
 * @param {Subjects} subjects
 * @returns {{origin: Origin, subjects: Subjects}}
 */
export function traced(subjects) {
  const last = subjects.at(-1);
  const known = typeof last === 'function' && origins.get(last);
  if (known) return { origin: known, subjects };
  const own = Cypress.dom.isElement(last) ? Cypress.$(last).toArray() : [];
  const earlier = found.get(own[0]);
  const untraced = { origin: { root: subjects, chain: [], timeout: 0 }, subjects };
  if (!earlier) return untraced;
  // The page has had more time than usual to draw an element anew.
  const redrawn = !own[0].isConnected;
  const all = redrawn ? earlier.elements : elementsOf(earlier.subjects);
  const origin = { ...earlier.origin, timeout: 0 };
  if (all.length === own.length && all.every((el, i) => el === own[i])) return { origin, subjects: redrawn ? earlier.subjects : subjects };
  const at = own.length === 1 ? all.indexOf(own[0]) : -1;
  if (at < 0) return untraced;
  return {
    origin: { ...origin, chain: [...origin.chain, { style: '.eq', arg: encode(at) }] },
    subjects: redrawn ? [...earlier.subjects, (/** @type {any} */ $all) => $all.eq(at)] : subjects,
  };
}

/**
 * Applies one link to what the links before it have found, as Cypress itself does.
 * @param {any} subject
 * @param {Link} link
 */
function apply(subject, { style = 'get', arg, options = [] }) {
  const { hasText, ...others } = Object.fromEntries(options.map(({ name, value }) => [name, decode(value)]));
  const args = [arg && decode(arg), hasText].filter((value) => value !== undefined);
  const name = style === 'get' && subject ? 'find' : style.replace('.', '');
  const before = { current: cy.state('current') ?? null, withinSubjectChain: cy.state('withinSubjectChain') ?? null };
  try {
    // A query leaves its settings with the current command.
    cy.state({ current: standIn(cy.queue.at(0), { name }), withinSubjectChain: null });
    return cy.now(name, ...args, { ...others, log: false })(subject);
  } finally {
    cy.state(before);
  }
}

/**
 * @param {Subjects} root
 * @param {Link[]} chain
 * @returns {Subjects}
 */
export const build = (root, chain) => [...root, (/** @type {unknown} */ start) => chain.reduce(apply, start)];

/**
 * Returns the elements that a chain finds, even where Testing Library refuses several. If darn has made up a contains,
 * they are all that it could mean, of which Cypress would take the first.
 * @param {Subjects} root
 * @param {Link[]} chain
 */
export function resolve(root, chain) {
  const last = chain[chain.length - 1];
  const all = elementsOf(build(root, chain.map((l) => ({ ...l, style: l.style?.replace('findBy', 'findAllBy') }))));
  if (!last.style?.endsWith('contains') || last.stack || !all.length) return all;
  const [words, filter = ''] = [last.options?.find(({ name }) => name === 'hasText')?.value, last.arg].flatMap((v) => (v ? [decode(v)] : []));
  const selector = Cypress.dom.getContainsSelector(words, filter, { matchCase: true });
  const others = elementsOf(build(root, [...chain.slice(0, -1), { arg: encode(selector) }]));
  return [...all, ...others.filter((el) => !el.contains(all[0]) && !all[0].contains(el) && !others.some((inner) => inner !== el && el.contains(inner)))];
}
