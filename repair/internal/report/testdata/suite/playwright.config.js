module.exports = {
  testDir: './e2e',
  retries: 1,
  workers: 1,
  globalSetup: process.env.BREAK_SETUP ? './broken-setup.js' : undefined,
  reporter: [
    ['line'],
    ['json'],
    ['json', { outputFile: 'out/results.json' }],
    ['junit', { outputFile: 'out/junit.xml', includeProjectInTestName: true }],
    ['blob', { outputDir: 'out/blob' }],
    ['html', { outputFolder: 'out/html', open: 'never' }],
  ],
  projects: [{ name: 'desktop' }, { name: 'phone', grep: /adds/ }],
  grepInvert: process.env.SELECT === 'nothing' ? /./ : undefined,
};
