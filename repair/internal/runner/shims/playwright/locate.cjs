// Prints where the Playwright of the current folder is installed. Fails if there is none.
const { createRequire } = require('node:module');
const path = require('node:path');

/**
 * @param {string} name
 * @param {string} from
 */
const folderOf = (name, from) => path.dirname(createRequire(path.join(from, 'index.js')).resolve(`${name}/package.json`));

/** @returns {string} the folder of the package that holds the test runner */
function runner() {
  try {
    return folderOf('playwright', folderOf('@playwright/test', process.cwd()));
  } catch {
    return folderOf('playwright', process.cwd());
  }
}

const folder = runner();
console.log(JSON.stringify({
  cli: path.join(folder, 'cli.js'),
  test: path.join(folder, 'test.js'),
  core: folderOf('playwright-core', folder),
  version: require(path.join(folder, 'package.json')).version,
}));
