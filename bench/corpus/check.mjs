// Run by check.sh inside its temporary copy: compares real test runs with apps/*/cases.json.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

/** @typedef {import('@playwright/test/reporter').JSONReportSuite} Suite */
/** @typedef {import('@playwright/test/reporter').JSONReportSpec} Spec */

const root = process.cwd();
const apps = process.argv.length > 2 ? process.argv.slice(2) : fs.readdirSync('apps');
/** @type {{ variant: string, patched: boolean, fails: (c: { new: string, bug: boolean }) => boolean }[]} */
const PHASES = [
  { variant: 'old', patched: false, fails: () => false },
  { variant: 'new', patched: false, fails: (c) => c.new !== 'passes' },
  { variant: 'new', patched: true, fails: (c) => c.new === 'removed' },
  { variant: 'bug', patched: true, fails: (c) => c.bug || c.new === 'removed' },
];

/** @type {(app: string, variant: string) => Promise<{ server: import('node:child_process').ChildProcess, url: string }>} */
function serve(app, variant) {
  const server = spawn(process.execPath, ['serve.mjs', app, variant, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  return new Promise((resolve, reject) => {
    server.stdout.once('data', (line) => resolve({ server, url: String(line).trim() }));
    server.once('exit', () => reject(new Error(`the server for ${app} ${variant} did not start`)));
  });
}

/** @type {(suite: Suite) => Spec[]} */
const specsOf = (suite) => [...(suite.specs ?? []), ...(suite.suites ?? []).flatMap(specsOf)];

/** @type {(project: string, url: string) => Spec[]} */
function playwright(project, url) {
  const report = path.join(root, 'report.json');
  fs.rmSync(report, { force: true });
  spawnSync(path.join(root, 'node_modules/.bin/playwright'), ['test', '--reporter=json'], {
    cwd: project, stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, BASE_URL: url, PLAYWRIGHT_JSON_OUTPUT_NAME: report },
  });
  return specsOf(JSON.parse(fs.readFileSync(report, 'utf8')));
}

/** @param {import('@playwright/test/reporter').JSONReportTestResult} result */
function why({ error }) {
  const at = error?.location ? `${path.basename(error.location.file)}:${error.location.line} ` : '';
  const lines = stripVTControlCharacters(error?.message ?? '').split('\n');
  return at + lines.filter((line, i) => i === 0 || /^(Received|Error|[-+] {3})/.test(line)).join(' | ').slice(0, 220);
}

let wrong = 0;
for (const app of apps) {
  const dir = path.join(root, 'apps', app);
  const cases = JSON.parse(fs.readFileSync(path.join(dir, 'cases.json'), 'utf8'));
  const repaired = path.join(dir, 'repaired');
  fs.cpSync(path.join(dir, 'project'), repaired, { recursive: true });
  execFileSync('git', ['init', '-q'], { cwd: repaired });
  execFileSync('git', ['apply', '../reference.patch'], { cwd: repaired });

  for (let round = 0; round < Number(process.env.ROUNDS ?? 1); round++) {
    for (const { variant, patched, fails } of PHASES) {
      const started = Date.now();
      const { server, url } = await serve(app, variant);
      let specs;
      try {
        specs = playwright(patched ? repaired : path.join(dir, 'project'), url);
      } finally {
        server.kill();
      }
      const problems = specs.length === cases.length ? [] : [`${specs.length} tests ran, ${cases.length} are listed`];
      const failures = [];
      for (const c of cases) {
        const result = specs.find((s) => s.title === c.test && `tests/${s.file}` === c.file)?.tests[0].results[0];
        if (!result || !['passed', 'failed'].includes(result.status ?? '')) {
          problems.push(`${c.test}: ${result?.status ?? 'did not run'}`);
          continue;
        }
        const failed = result.status === 'failed';
        if (failed) failures.push(`${c.test}: ${why(result)}`);
        if (failed !== fails(c)) problems.push(`${c.test}: ${result.status} ${why(result)}`);
      }
      const label = `${app} ${variant}${patched ? '+reference' : ''}`.padEnd(28);
      const seconds = Math.round((Date.now() - started) / 1000);
      console.log(`${problems.length ? 'WRONG' : 'ok   '} ${label} ${failures.length}/${cases.length} fail  ${seconds}s`);
      for (const line of problems) console.log(`      unexpected: ${line}`);
      if (process.env.VERBOSE) for (const line of failures) console.log(`      ${line}`);
      wrong += problems.length;
    }
  }
}
console.log(wrong ? `${wrong} label(s) do not hold` : 'every label holds');
process.exit(wrong ? 1 : 0);
