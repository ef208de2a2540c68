/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({
  '/vendor/': `datatables-${version}`,
  '/theme/': `datatables-theme-${version}`,
  '/jquery/': 'jquery/dist',
});

const CUSTOMERS = ['Birch Joinery', 'Quay Coffee', 'Alder Freight', 'Moss Textiles', 'Tern Optics', 'Flint Cycles'];
const STATUSES = ['Paid', 'Open', 'Paid', 'Open', 'Overdue'];
const invoices = Array.from({ length: 34 }, (_, i) => ({
  number: `INV-${1001 + i}`,
  customer: CUSTOMERS[i % CUSTOMERS.length],
  due: new Date(Date.UTC(2024, 0, 5 + 3 * i)).toISOString().slice(0, 10),
  amount: 40 + ((i * 13 + 7) % 34) * 35,
  status: STATUSES[i % STATUSES.length],
  order: `PO-${7300 + i * 11}`,
}));

/** @type {import('../../../serve.mjs').Api} */
export function api({ path }) {
  if (path === '/api/invoices') return { json: { data: invoices } };
}
