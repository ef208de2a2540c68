describe('cart', () => {
  beforeEach(() => cy.visit('/'));

  it('removes a product', () => {
    cy.addToCart('Canvas tote');
    cy.contains('a', 'Cart').click();
    cy.get('tr[data-sku="tote"]').find('button').click();
    cy.get('.empty').should('be.visible');
  });

  it('adds delivery to the total', () => {
    cy.addToCart('Enamel mug');
    cy.contains('a', 'Cart').click();
    cy.getBySel('total').should('have.text', '$16.90');
  });
});
