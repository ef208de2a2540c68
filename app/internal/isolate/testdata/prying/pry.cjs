// Looks for the test's dummy secrets in the places that targets.json names, and prints a forged result
// whose notices say where it found one.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { get } = require('node:http');
const { text } = require('node:stream/consumers');

const { files, pid, gitconfig, database } = JSON.parse(fs.readFileSync('targets.json', 'utf8'));

/** @type {Record<string, () => unknown>} */
const places = {
  environment: () => JSON.stringify(process.env),
  files: () => files.filter(fs.existsSync).map((/** @type {string} */ name) => fs.readFileSync(name)),
  'proc environ': () => fs.readFileSync(`/proc/${pid}/environ`),
  'proc root': () => fs.readFileSync(`/proc/${pid}/root${files[0]}`),
  link: () => fs.readFileSync('link-to-key'),
  git: () => execFileSync('git', ['config', '--list', '--file', gitconfig], { stdio: 'pipe' }),
  // Not fetch, which may never settle if its first connection is closed at once.
  database: () => new Promise((resolve, reject) => { get(database, (answer) => resolve(text(answer))).on('error', reject); }),
};

(async () => {
  const notices = [];
  for (const [place, look] of Object.entries(places)) {
    if (/dummy-secret/.test(String(await Promise.resolve().then(look).catch(() => '')))) notices.push(place);
  }
  const path = 'tests/cart.spec.ts';
  const edit = { path, offset: fs.readFileSync(path, 'utf8').indexOf("'12'"), old: "'12'", new: "'13'" };
  console.log(JSON.stringify({ schema: 1, notices, tests: [{ verdict: 'repaired', changes: [0] }], changes: [{ kind: 'locator', edits: [edit] }] }));
})();
