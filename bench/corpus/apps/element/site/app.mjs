/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': `element-${version}`, '/vue/': `vue-${version}/dist` });

const products = [
  ['Rye flour', 'Dry goods', 42], ['Butter', 'Chilled', 8], ['Blueberries', 'Frozen', 15], ['Cane sugar', 'Dry goods', 120],
  ['Double cream', 'Chilled', 11], ['Puff pastry', 'Frozen', 30], ['Dried yeast', 'Dry goods', 64],
].map(([name, shelf, stock], i) => ({ sku: `S-${21 + i}`, name, shelf, stock }));

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, body }) {
  if (path === '/api/products') return { json: products };
  if (method === 'POST' && path === '/api/orders') {
    const { product, quantity, express, supplier } = JSON.parse(body);
    return { json: { summary: `${quantity} x ${product} from ${supplier}, ${express ? 'express' : 'standard'} delivery` } };
  }
}
