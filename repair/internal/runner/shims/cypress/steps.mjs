// Pauses each use of a chain of queries and lets darn direct it. All decisions are darn's.
import { act, stayOnPage, tryPointer } from './added.mjs';
import { build, link, origins, remember, resolve, scope, traced } from './chains.mjs';
import { converse } from './connection.mjs';
import { Cypress, cy } from './globals.mjs';
import { alone, defer, follower, runCommand, stable, untimed, upcoming, waiting } from './queue.mjs';
import { followCallers, framesOf, stackOf } from './stacks.mjs';
import { action, check, isAction, isReading, optionsOf, readies } from './uses.mjs';

/** @typedef {import('./chains.mjs').Link} Link */
/** @typedef {import('./chains.mjs').Origin} Origin */
/** @typedef {import('./chains.mjs').Subjects} Subjects */
/** @typedef {{chain?: Link[], wording?: string, timeout?: number, skip?: boolean, trial?: boolean}} Plan */

/** @type {{hits: string, scroll: string}} */
let scripts;
/** @type {object} */
let tab;

/** @type {WeakSet<object>} the assertions that are a part of the action after them */
const waived = new WeakSet();

/** @param {any} error */
const failure = (error) => ({ ok: false, error: String(error.message).slice(0, 4000) });

/**
 * Runs the command that uses a subject, and the assertions that follow it.
 * @param {any} command an action, a reading, or the last query of a chain
 * @param {Subjects} subjects
 * @param {number} timeout
 * @param {Plan} plan
 */
async function use(command, subjects, timeout, plan) {
  const limit = plan.timeout || timeout;
  if (plan.skip) {
    // The assertions still follow. With none, the element need not be there.
    const wait = waiting(command, subjects, timeout);
    return upcoming().length ? runCommand(wait) : null;
  }
  if (!isAction(command) && !isReading(command)) return runCommand(waiting(command, subjects, limit));
  await alone(waiting(command, subjects, limit));
  const args = command.get('args');
  const options = optionsOf(command);
  if (plan.timeout) cy.timeout(limit);
  command.set('args', args.map((/** @type {unknown} */ arg) => (arg === options && plan.timeout ? { ...options, timeout: limit } : arg)));
  return runCommand(command).finally(() => command.set('args', args));
}

/**
 * Hands a use to darn, and ends as its last performance did.
 * @param {any} command
 * @param {Origin} origin
 * @param {Subjects} subjects
 * @param {import('./uses.mjs').Use} described
 */
async function pause(command, origin, subjects, { step, worded, read }) {
  const runnable = cy.state('runnable');
  const over = () => cy.state('runnable') !== runnable || cy.queue.stopped;
  const usual = cy.timeout();
  const timeout = Math.max(origin.timeout, optionsOf(command).timeout ?? 0) || usual;
  const written = worded?.get('args');
  // A chain that darn makes up starts where cy.get would.
  /** @type {(chain: Link[]) => Subjects} */
  const rootOf = (chain) => (chain[0].style?.startsWith('.') ? origin.root : chain.some((l) => l.stack) && origin.root[0] === undefined ? origin.root : scope());
  /** @type {Promise<unknown> | undefined} */
  let outcome;

  /** @param {Plan} plan */
  async function perform(plan) {
    const target = plan.chain ? build(rootOf(plan.chain), plan.chain) : subjects;
    if (plan.trial) return tryPointer(cy.getSubjectFromChain(target));
    worded?.set('args', plan.wording ? [...written.slice(0, -1), plan.wording] : written);
    cy.timeout(usual);
    remember(origin, target);
    outcome = use(command, target, timeout, plan);
    await outcome;
    if (!isAction(command)) remember(origin, target);
    return undefined;
  }
  /** @param {Plan} plan */
  function received({ chain }) {
    const $el = cy.$$(resolve(chain ? rootOf(chain) : origin.root, chain ?? origin.chain));
    return read && ($el.length || step.list) ? [String(read($el) ?? '').slice(0, 500)] : [];
  }
  /** @type {Record<string, (arg: any) => unknown>} */
  const operations = {
    resolve: (/** @type {Link[][]} */ chains) => {
      const hits = cy.state('window').eval(`(${scripts.hits})`);
      return chains.map((chain) => hits(resolve(rootOf(chain), chain).filter((node) => node.nodeType === Node.ELEMENT_NODE)));
    },
    stay: stayOnPage,
    act: ({ action: added, limit }) => act(command, added.chain && build(scope(), added.chain), added, limit, scripts.scroll).then(() => ({ ok: true }), failure),
    perform: (plan) => perform(plan).then(() => ({ ok: true }), (error) => ({ ...failure(error), received: received(plan) })),
  };
  const stack = await stackOf(command);
  const single = origin.chain.at(-1)?.style?.includes('findBy') && !step.list && { strict: true, together: false };
  await untimed(async () => {
    await converse({ step: { ...step, ...single, chain: origin.chain, stack, timeout }, tab }, async ({ op, arg }) => {
      if (over()) return null;
      return Promise.resolve().then(() => operations[op]?.(arg)).catch(() => null);
    });
    if (!outcome && !over()) await perform({}).catch(() => {});
  });
  // An exception of the app has ended the test, and the queue is another's by now.
  if (over()) return new Promise(() => {});
  if (await outcome?.then(() => false, () => true)) cy.state('current', command);
  await outcome;
  return command.pass();
}

/**
 * Adds a query to its chain. It returns the chain's origin, or nothing if the query is not one that darn follows.
 * @param {any} command
 * @returns {Promise<Origin | undefined>}
 */
async function extend(command) {
  const [name, args, chainerId] = ['name', 'args', 'chainerId'].map((key) => command.get(key));
  const own = /** @type {Subjects} */ (cy.subjectChain(chainerId) ?? [undefined]);
  const alias = name === 'get' && typeof args[0] === 'string' && args[0].startsWith('@');
  const call = alias ? undefined : link(name, args);
  const chained = name !== 'get' && name !== 'focused' && (origins.has(/** @type {Function} */ (own.at(-1))) || own.length === 1 && Cypress.dom.isElement(own[0]));
  const start = alias ? cy.state('aliases')?.[args[0].slice(1)]?.subjectChain : chained ? own : scope();
  const isChild = !/^(get|focused|contains|find(All)?By\w+|root)$/.test(name);
  if (!start || (!call && !alias && name !== 'root' && name !== 'as') || (isChild && !chained)) return undefined;
  const { origin, subjects } = traced(start);
  if (!call && (!origin.chain.length || args[1]?.type === 'static')) return undefined;
  if (chained) cy.setSubjectForChainer(chainerId, [...subjects]);
  const links = call ? [{ ...call, style: `${chained ? '.' : ''}${name}`, stack: await stackOf(command) }] : [];
  const extended = { ...origin, chain: [...origin.chain, ...links], timeout: Math.max(chained ? origin.timeout : 0, optionsOf(command).timeout ?? 0) };
  origins.set(defer(command), extended);
  return extended;
}

/**
 * Adds a custom query that wraps one of Cypress's, as Cypress advises: cy.now('get', selector).
 * @param {any} command
 */
async function extendByCustom(command) {
  const { now } = cy;
  /** @type {Link[]} */
  const inner = [];
  const stack = await stackOf(command);
  cy.now = (/** @type {string} */ name, /** @type {unknown[]} */ ...args) => {
    const frames = framesOf(new Error().stack ?? '').slice(1);
    const call = /^(get|contains)$/.test(name) && frames.length && link(name, args);
    cy.now = now;
    if (call) inner.push({ ...call, stack: [frames[0], ...stack] });
    return now.call(cy, name, ...args);
  };
  try {
    cy.state({ current: command, chainerId: command.get('chainerId') });
    command.get('fn')(command.get('chainerId'), ...command.get('args'));
  } finally {
    cy.now = now;
  }
  if (!inner.length) return undefined;
  const { origin } = traced(scope());
  const extended = { ...origin, chain: [...origin.chain, ...inner], timeout: optionsOf(command).timeout ?? 0 };
  origins.set(defer(command), extended);
  return extended;
}

/**
 * Whether the step of a query is left to a later command in its chain.
 * @param {any} command
 */
function waitsLater(command) {
  const assertions = upcoming();
  const next = follower(command, assertions.length);
  if (assertions.length) {
    if (!next || !isAction(next) || optionsOf(next).force || !assertions.every(readies)) return false;
    assertions.forEach((assertion) => waived.add(assertion));
    return true;
  }
  if (command.get('name') === 'as' || (next && (isAction(next) || isReading(next)))) return true;
  // Only the last query may find nothing.
  return next?.get('query') && next.get('name') !== 'get' && link(next.get('name'), next.get('args'))
    && check(upcoming(1)).step.kind !== 'absence';
}

/** @param {any} command */
async function direct(command) {
  await stable();
  const subjectsNow = () => /** @type {Subjects} */ ([...cy.subjectChain(command.get('chainerId')) ?? [undefined]]);
  if (isAction(command) || isReading(command)) {
    const { origin, subjects } = traced(subjectsNow());
    if (!origin.chain.length) return runCommand(command);
    return pause(command, origin, subjects, isAction(command) ? action(command) : check(upcoming(), command));
  }
  const isFirst = !cy.subjectChain(command.get('chainerId'));
  const origin = await extend(command) ?? (isFirst && !link(command.get('name'), command.get('args')) ? await extendByCustom(command) : undefined);
  if (!origin) return runCommand(command);
  if (waitsLater(command)) return null;
  const subjects = subjectsNow();
  await pause(command, origin, subjects, check(upcoming(), follower(command)));
  // Whatever follows goes on with this chain, and with the elements that darn has had it find.
  const last = subjectsNow().at(-1);
  return typeof last === 'function' && origins.set(last, { ...origin, timeout: 0 });
}

/** @param {{hits: string, scroll: string}} given the sources of functions that run in the page */
export function observe(given) {
  scripts = given;
  followCallers();
  Cypress.on('test:before:run:async', async () => {
    // Each test then shows its own way in, whichever ran before it.
    await Cypress.session.clearAllSavedSessions();
    if (tab) return;
    const { targetInfo } = await Cypress.automation('remote:debugger:protocol', { command: 'Target.getTargetInfo' });
    tab = { target: targetInfo.targetId, frame: 'iframe.aut-iframe' };
    await converse({ call: { watch: true }, tab });
  });
  cy.queue.runCommand = (/** @type {any} */ command) => {
    if (waived.has(command)) return Cypress.Promise.resolve(command.pass());
    return tab && !cy.queue.stopped && (command.get('query') || isAction(command)) ? Cypress.Promise.resolve(direct(command)) : runCommand(command);
  };
}
