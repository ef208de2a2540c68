import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['.tools/', '**/testdata/', '**/test-results/']),
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['**/*.ts'], extends: [ts.configs.recommended] },
  { files: ['**/*.{cjs,mjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.js'], languageOptions: { globals: globals.browser } },
  // The shims hand functions to the browser.
  { files: ['repair/internal/runner/**/*.{cjs,mjs}'], languageOptions: { globals: globals.browser } },
  { files: ['examples/{selenium-js,webdriverio}/test/*'], languageOptions: { globals: globals.mocha } },
  { files: ['examples/cypress/**/*.js'], languageOptions: { globals: { ...globals.mocha, cy: 'readonly', Cypress: 'readonly' } } },
  // The corpus's suites stand for users' code, and editing them would change the benchmark.
  { files: ['bench/corpus/apps/*/project/**/*.ts'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    // These are joined into one script, after the UI package that they set up.
    files: ['bench/corpus/apps/*/site/*.js'],
    languageOptions: {
      sourceType: 'script',
      globals: Object.fromEntries(
        [
          'settings', 'start', '$', 'antd', 'DataTable', 'dayjs', 'ELEMENT', 'ElementPlus', 'moment', 'PhotoSwipe', 'PhotoSwipeUI_Default',
          'React', 'ReactDOM', 'Survey', 'SwaggerUIBundle', 'SwaggerUIStandalonePreset', 'Tabulator', 'tinymce', 'Uppy', 'Vue',
        ].map((name) => [name, 'readonly']),
      ),
    },
    rules: { 'no-redeclare': ['error', { builtinGlobals: false }], 'no-unused-vars': ['error', { vars: 'local' }] },
  },
);
