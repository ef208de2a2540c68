Cypress.Commands.add('getBySel', (name) => cy.get(`[data-testid="${name}"]`));

Cypress.Commands.add('addToCart', (product) => {
  cy.contains('article', product).within(() => cy.getBySel('add-to-cart').click());
  cy.get('#notice').should('have.text', `${product} is in your cart.`);
});
