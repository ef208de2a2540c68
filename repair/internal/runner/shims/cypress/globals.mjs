// Cypress's own objects. Their types come with the suite's packages, and darn uses more of them than those declare.
export const { Cypress, cy } = /** @type {any} */ (globalThis);
