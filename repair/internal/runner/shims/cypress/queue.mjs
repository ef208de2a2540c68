// Runs commands in the place that Cypress's queue has come to, and returns their errors in place of failing the test.
import { Cypress, cy } from './globals.mjs';

/** @typedef {import('./chains.mjs').Subjects} Subjects */

/** @type {(command: any) => Promise<unknown>} */
export const runCommand = cy.queue.runCommand.bind(cy.queue);

/**
 * Makes a command that stands in for another, in its chain.
 * @param {any} command
 * @param {object} attributes
 */
export const standIn = (command, attributes) => new command.constructor({ ...command.attributes, id: undefined, logs: [], _log: undefined, ...attributes });

/**
 * Runs a command without the assertions that follow the current one, which Cypress finds by its place in the queue.
 * @param {any} command
 */
export async function alone(command) {
  const { index } = cy.queue;
  const runnable = cy.state('runnable');
  cy.queue.index = index - 1;
  try {
    return await runCommand(command);
  } finally {
    if (cy.state('runnable') === runnable && !cy.queue.stopped) cy.queue.index = index;
  }
}

/**
 * Makes the query that waits for a subject, and for the assertions that follow it, as the last query of a chain does.
 * @param {any} command
 * @param {Subjects} subjects
 * @param {number} timeout
 */
export function waiting(command, subjects, timeout) {
  cy.setSubjectForChainer(command.get('chainerId'), [...subjects]);
  return standIn(command, { query: true, args: [], timeout, prevSubject: undefined, fn: () => (/** @type {unknown} */ subject) => subject });
}

/**
 * Adds a query to its chain, and leaves the waiting to whatever uses that. It returns the query's function.
 * @param {any} command
 * @returns {Function}
 */
export function defer(command) {
  const chainerId = command.get('chainerId');
  cy.state({ current: command, chainerId });
  const query = Object.assign(command.get('fn')(chainerId, ...command.get('args')), { commandName: command.get('name'), args: command.get('args') });
  cy.addQueryToChainer(chainerId, query);
  command.pass();
  cy.state('current', null);
  return query;
}

/**
 * The assertions that follow the current command, or one after it.
 * @returns {any[]}
 */
export const upcoming = (later = 0) => Cypress._.takeWhile(cy.queue.slice(cy.queue.index + 1 + later), (/** @type {any} */ command) => command.is('assertion'));

/**
 * Returns the command that takes the current one's subject, if one does. A custom command hands on that of its last.
 * @param {any} command
 * @param {number} [later] how many commands to pass over
 */
export function follower(command, later = 0) {
  const next = cy.queue.at(cy.queue.index + 1 + later);
  for (let id = command.get('chainerId'); id && next; id = cy.state('subjectLinks')?.[id]) {
    if (next.get('chainerId') === id) return next;
  }
  return undefined;
}

/** Resolves once no page is being loaded. */
export const stable = () => cy.whenStable(() => null);

/**
 * Keeps the test's own time limit from running out while something is done.
 * @template T
 * @param {() => Promise<T>} work
 */
export async function untimed(work) {
  const runnable = cy.state('runnable');
  const limit = runnable.timeout();
  runnable.resetTimeout = runnable.clearTimeout;
  runnable.clearTimeout();
  try {
    return await work();
  } finally {
    runnable.timeout(limit);
    delete runnable.resetTimeout;
  }
}
