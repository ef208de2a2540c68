// Says where in the tests a call comes from.
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { settings } = require('./bridge.cjs');

/** @typedef {{file: string, line: number, column: number}} Site */

/** Matches the files of the frameworks. */
const FRAMEWORK = /(^|\/)node_modules\/(playwright(-core)?|@playwright\/test)\//;

/**
 * The frames of the current stack, without darn's and Playwright's. The framework has mapped them to the source.
 * @returns {Site[]}
 */
function frames() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  const stack = new Error().stack ?? '';
  Error.stackTraceLimit = limit;
  return stack.split('\n').flatMap((line) => {
    const frame = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*):(\d+):(\d+)\)?$/.exec(line);
    if (!frame) return [];
    const file = (frame[1].startsWith('file:') ? fileURLToPath(frame[1]) : frame[1]).replace(/\?.*/, '');
    if (file.startsWith(__dirname) || FRAMEWORK.test(file)) return [];
    return [{ file: path.relative(settings.root, file), line: Number(frame[2]), column: Number(frame[3]) }];
  });
}

/** @param {Site} site */
const isOwn = ({ file }) => !file.startsWith('..') && !file.split(path.sep).includes('node_modules');

/** The project's own frames of the current stack. */
const callers = () => frames().filter(isOwn);

/** The same, and the caller itself if that is in a package or outside the project. */
function origin() {
  const all = frames();
  return { stack: all.filter(isOwn), outside: all[0] && !isOwn(all[0]) ? all[0] : undefined };
}

module.exports = { callers, origin };
