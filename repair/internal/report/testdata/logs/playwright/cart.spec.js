const { test, expect } = require('@playwright/test');

test.describe('cart', () => {
  test('adds a café', { tag: '@smoke' }, () => test.step('a step', () => expect('no element #add').toBe('')));
  test('settles @slow', () => expect(test.info().retry).toBe(1));
  test('opens', () => {});
});
