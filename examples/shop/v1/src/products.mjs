/**
 * @typedef {object} Product
 * @property {string} sku
 * @property {string} name
 * @property {string} blurb
 * @property {number} price in cents
 * @property {string} colour
 */

/** @type {Product[]} */
export const products = [
  { sku: 'mug', name: 'Enamel mug', blurb: 'Holds 350 ml and survives a campfire.', price: 1200, colour: '#bcd4de' },
  { sku: 'socks', name: 'Wool socks', blurb: 'Merino, with a reinforced heel.', price: 1450, colour: '#e8c4b8' },
  { sku: 'tote', name: 'Canvas tote', blurb: 'Waxed cotton with an inside pocket.', price: 2400, colour: '#d9d2b6' },
  { sku: 'blanket', name: 'Wool blanket', blurb: 'Herringbone weave, 130 by 180 cm.', price: 8900, colour: '#c3d1bd' },
  { sku: 'notebook', name: 'Pocket notebook', blurb: 'Sewn binding, 96 dotted pages.', price: 650, colour: '#efd9a7' },
  { sku: 'kit', name: 'Mending kit', blurb: 'Needles, six threads and a darning egg.', price: 1800, colour: '#d3c5dd' },
];

/**
 * Returns the products whose name contains the query, in any case.
 * @param {string} query
 */
export function search(query) {
  return products.filter((product) => product.name.toLowerCase().includes(query.trim().toLowerCase()));
}
