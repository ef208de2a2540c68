module.exports = {
  workers: 1,
  expect: { timeout: 700 },
  use: { baseURL: process.env.BASE_URL, actionTimeout: 700, launchOptions: { executablePath: process.env.CHROME_BIN } },
};
