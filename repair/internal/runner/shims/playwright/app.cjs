// Reads from the suite's config how its app is started.
const path = require('node:path');
const { settings } = require('../bridge.cjs');

const inherited = { ...process.env };

/** @param {Record<string, unknown>} variables */
const listed = (variables) => Object.entries(variables).filter(([, value]) => value !== undefined).map(([name, value]) => `${name}=${value}`);

/** @param {any} server a webServer of the config */
function describeServer({ command, cwd = '.', env = {}, url, port, wait = {}, timeout, gracefulShutdown }) {
  const patterns = [wait.stdout, wait.stderr].filter(Boolean).map(({ source, flags }) => `(?${flags.replace(/[^ims]/g, '')}:${source})`);
  return {
    command, dir: path.resolve(path.dirname(settings.config), cwd), env: listed(env), ready: url, port: Number(port) || 0,
    prints: patterns.join('|'), timeout: Math.ceil(timeout) || 60_000, interrupt: gracefulShutdown?.signal === 'SIGINT',
  };
}

/** @param {any} config */
function describeApp(config) {
  const set = Object.entries(process.env).filter(([name, value]) => inherited[name] !== value && !/^(PW|NODE_OPTIONS$)/.test(name));
  return {
    servers: [config.webServer ?? []].flat().filter((server) => server?.command).map(describeServer),
    url: [config, ...(config.projects ?? [])].map(({ use }) => use?.baseURL).find(Boolean),
    env: listed(Object.fromEntries(set)),
  };
}

module.exports = { describeApp };
