const { test, expect } = require('@playwright/test');

test.describe('cart', () => {
  test.describe(() => {
    test('adds a café crème', () => {
      console.log('nul \0, half a colour \x1b[3, ]]> and {"config": {"rootDir"');
      expect.soft(test.info().project.name).toBe('desktop');
      expect.soft(test.info().project.name.length).toBe(7);
    });
  });
  test('settles', () => expect(test.info().retry).toBe(1));
  test.skip('waits for stock', () => {});
});

test('known bug', () => {
  test.fail();
  expect(1).toBe(2);
});

test('fixed bug', () => test.fail());
