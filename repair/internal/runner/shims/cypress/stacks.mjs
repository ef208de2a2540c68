// Says where in the bundles a command comes from. darn reads their source maps.
import { converse } from './connection.mjs';
import { Cypress, cy } from './globals.mjs';

/** @typedef {{file: string, line: number, column: number}} Site */

const FRAME = /(https?:\/\/[^/]+\/[^/]+\/tests\?p=.*):(\d+):(\d+)\)?$/gm;

/** @type {WeakMap<object, any>} the command that was running when each one was enqueued, by its attributes */
const callers = new WeakMap();
/** @type {Set<string>} */
const told = new Set();

export function followCallers() {
  Error.stackTraceLimit = 50;
  Cypress.on('command:enqueued', (/** @type {object} */ attributes) => callers.set(attributes, cy.state('current')));
}

/**
 * Tells of a script's source map, and of those that its sources still have: Cypress 13 leaves TypeScript's there.
 * @param {string} code
 * @param {{bundle: string, source?: string}} of
 */
async function tellSourceMap(code, of) {
  const inline = /^sourceMappingURL=(data:\S+)\s*$/.exec(code.slice(code.lastIndexOf('sourceMappingURL=')));
  if (!inline) return;
  const { version, sources, sourceRoot, mappings, sourcesContent = [] } = await (await fetch(inline[1])).json();
  await converse({ call: { ...of, sourceMap: { version, sources, sourceRoot, mappings } } });
  for (const [i, source] of sources.entries()) {
    if (!of.source && !source.includes('node_modules')) await tellSourceMap(sourcesContent[i] ?? '', { ...of, source });
  }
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
  for (const { file: bundle } of stack) {
    if (told.has(bundle)) continue;
    told.add(bundle);
    await tellSourceMap(await (await fetch(bundle)).text(), { bundle });
  }
  return stack;
}
