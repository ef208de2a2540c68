const { describe, it, before } = require('mocha');

describe('cart', () => {
  it('opens', () => {});
  describe('with a product', () => {
    it('adds: one more', () => {
      throw new Error('no element #add');
    });
  });
});

describe('account', () => {
  before(() => {
    throw new Error('no browser');
  });
  it('signs in', () => {});
});
