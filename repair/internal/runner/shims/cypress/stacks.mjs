// Says where in the bundles a command comes from. darn reads their source maps.
import { converse } from './connection.mjs';
import { Cypress, cy } from './globals.mjs';

/** @typedef {{file: string, line: number, column: number}} Site */

const FRAME = /(https?:\/\/[^/]+\/[^/]+\/tests\?p=.*):(\d+):(\d+)\)?$/gm;
const SOURCE_MAP = 'sourceMappingURL=data:';

/** @type {WeakMap<object, any>} the command that was running when each one was enqueued, by its attributes */
const callers = new WeakMap();
/** @type {Set<string>} */
const told = new Set();

export function followCallers() {
  Error.stackTraceLimit = 50;
  Cypress.on('command:enqueued', (/** @type {object} */ attributes) => callers.set(attributes, cy.state('current')));
}

/** @param {string} bundle */
async function tellSourceMap(bundle) {
  told.add(bundle);
  const code = await (await fetch(bundle)).text();
  const at = code.lastIndexOf(SOURCE_MAP);
  if (at < 0) return;
  const { version, sources, sourceRoot, mappings } = await (await fetch(/data:\S+/.exec(code.slice(at))?.[0] ?? '')).json();
  await converse({ call: { bundle, sourceMap: { version, sources, sourceRoot, mappings } } });
}

/**
 * @param {string} stack
 * @returns {Site[]}
 */
export const framesOf = (stack) => [...stack.matchAll(FRAME)].map(([, file, line, column]) => ({ file, line: Number(line), column: Number(column) }));

/**
 * The frames of a command's call, and those of the commands that led to it.
 * @param {any} command
 */
export async function stackOf(command) {
  /** @type {Site[]} */
  const stack = [];
  for (let at = command; at; at = callers.get(at.attributes)) stack.push(...framesOf(at.get('userInvocationStack') ?? ''));
  for (const { file } of stack) if (!told.has(file)) await tellSourceMap(file);
  return stack;
}
