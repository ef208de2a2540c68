/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': `tabulator-${version}/dist` });

/** @type {Record<string, string>} */
const SUPPLIERS = { NFA: 'Nordic Fasteners AB', KWG: 'Keller Werkzeug GmbH', PSL: 'Pennine Seals Ltd' };
const STOCK = [
  ['Hex bolt M8', 'Leeds', 120, 'NFA'], ['Torque wrench', 'Bristol', 9, 'KWG'], ['O-ring 20 mm', 'Leeds', 1500, 'PSL'],
  ['Wing nut M6', 'Glasgow', 64, 'NFA'], ['Drill bit set', 'Bristol', 31, 'KWG'], ['Anchor bolt M12', 'Glasgow', 250, 'NFA'],
  ['Gasket sheet', 'Leeds', 18, 'PSL'], ['Spring washer', 'Bristol', 800, 'NFA'],
].map(([name, warehouse, quantity, supplier], i) => ({
  id: i + 1, name, warehouse, quantity, supplier, supplierName: SUPPLIERS[supplier], status: 'Active',
}));

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, body }, variant) {
  if (method === 'GET' && path === '/api/stock') return { json: STOCK };
  if (method !== 'PUT' || path !== '/api/stock') return;
  const item = JSON.parse(body);
  // Regression: the edit is not stored.
  return { json: variant === 'bug' ? STOCK.find((s) => s.id === item.id) : item };
}
