// Says where in the tests a call comes from.
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { settings } = require('./bridge.cjs');

/** @typedef {{file: string, line: number, column: number}} Site */

/**
 * The project's own frames of the current stack. The framework has mapped them to the source.
 * @returns {Site[]}
 */
function callers() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  const stack = new Error().stack ?? '';
  Error.stackTraceLimit = limit;
  return stack.split('\n').flatMap((line) => {
    const frame = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*):(\d+):(\d+)\)?$/.exec(line);
    if (!frame) return [];
    const file = path.relative(settings.root, frame[1].startsWith('file:') ? fileURLToPath(frame[1]) : frame[1]).replace(/\?.*/, '');
    if (file.startsWith('..') || file.split(path.sep).includes('node_modules')) return [];
    return [{ file, line: Number(frame[2]), column: Number(frame[3]) }];
  });
}

module.exports = { callers };
