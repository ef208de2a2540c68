import { defineConfig, devices } from '@playwright/test';

const port = process.env.PORT ?? '3000';
const baseURL = process.env.BASE_URL ?? `http://127.0.0.1:${port}`;

export default defineConfig({
  testDir: './tests',
  timeout: 20_000,
  expect: { timeout: 3_000 },
  forbidOnly: !!process.env.CI,
  reporter: [
    ['list'],
    ['json', { outputFile: 'test-results/results.json' }],
    ['junit', { outputFile: 'test-results/junit.xml' }],
  ],
  use: {
    baseURL,
    actionTimeout: 3_000,
    launchOptions: { executablePath: process.env.CHROME_BIN || undefined },
  },
  projects: [{ name: 'chromium', use: { ...devices['Desktop Chrome'] } }],
  // CI tests a deployed preview; otherwise the shop is started here.
  webServer: process.env.BASE_URL
    ? undefined
    : { command: 'node server.mjs', url: baseURL, env: { PORT: port } },
});
