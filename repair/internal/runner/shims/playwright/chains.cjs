// Remembers the calls that built each locator, and builds locators from such calls.
const { types } = require('node:util');
const { callers, origin: calledFrom } = require('../callers.cjs');
const hits = require('../hits.cjs');

/** @typedef {import('../callers.cjs').Site} Site */
/** @typedef {{kind: string, text?: string, flags?: string, chain?: Link[]}} Value */
/** @typedef {{method: string, via?: string, arg?: Value, options?: {name: string, value: Value}[], stack?: Site[], outside?: Site}} Link */

/** @type {WeakMap<object, {root: any, chain: Link[]}>} */
const origins = new WeakMap();

/**
 * @param {any} value
 * @returns {Value}
 */
function encode(value) {
  if (typeof value === 'string') return { kind: 'string', text: value };
  if (types.isRegExp(value)) return { kind: 'regexp', text: value.source, flags: value.flags };
  if (typeof value === 'number' || typeof value === 'boolean') return { kind: 'literal', text: String(value) };
  const origin = origins.get(value);
  if (!origin) throw new TypeError('not a value that a locator takes');
  return { kind: 'nested', chain: origin.chain };
}

/**
 * Describes a call, or returns nothing if its arguments are beyond us.
 * @param {string} method
 * @param {any[]} args
 * @returns {Link | undefined}
 */
function link(method, args) {
  const [arg, options] = method === 'filter' ? [undefined, args[0]] : args;
  try {
    return {
      method, arg: arg === undefined ? undefined : encode(arg), ...calledFrom(),
      options: Object.entries(options ?? {}).filter(([, v]) => v !== undefined).map(([name, v]) => ({ name, value: encode(v) })),
    };
  } catch {
    return undefined;
  }
}

/**
 * @param {any} root a page or frame
 * @param {Link[]} chain
 * @returns {any}
 */
function build(root, chain) {
  /** @param {Value} value */
  const decode = ({ kind, text = '', flags, chain: nested = [] }) => {
    if (kind === 'nested') return build(root, nested);
    if (kind === 'regexp') return new RegExp(text, flags);
    return kind === 'literal' ? JSON.parse(text) : text;
  };
  return chain.reduce((on, { method, arg, options }) => on[method](
    ...(arg ? [decode(arg)] : []),
    ...(options?.length ? [Object.fromEntries(options.map(({ name, value }) => [name, decode(value)]))] : []),
  ), root);
}

/**
 * @param {any} root
 * @param {Link[]} chain
 */
async function resolve(root, chain) {
  try {
    const built = build(root, chain);
    return await (built.owner?.() ?? built).evaluateAll(hits);
  } catch {
    return []; // no such frame, a navigation, or a selector that does not parse
  }
}

module.exports = { origins, callers, link, build, resolve };
