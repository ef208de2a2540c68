export const config = {
  specs: ['./test/*.e2e.mjs'],
  baseUrl: 'http://127.0.0.1:3001',
  capabilities: [{ browserName: 'chrome', 'goog:chromeOptions': { args: ['--headless'] } }],
  framework: 'mocha',
  mochaOpts: { timeout: 30_000 },
  waitforTimeout: 3000,
  logLevel: 'warn',
};
