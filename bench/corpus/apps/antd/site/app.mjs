/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({
  '/vendor/': `antd-${version}/dist`,
  '/react/': version === 'old' ? 'react-old/umd' : 'react/umd',
  '/react-dom/': version === 'old' ? 'react-dom-old/umd' : 'react-dom/umd',
  '/dates/': version === 'old' ? 'moment' : 'dayjs',
});

const assets = [
  ['Studio laptop', 'Computer', 1450], ['Lobby screen', 'Display', 620], ['Label printer', 'Printer', 95],
  ['Build server', 'Computer', 3900], ['Drafting monitor', 'Display', 780], ['Plotter', 'Printer', 2100],
  ['Travel laptop', 'Computer', 990], ['Projector', 'Display', 540],
].map(([name, category, value], i) => ({ tag: `A-${101 + i}`, name, category, value }));

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, body }) {
  if (path === '/api/assets') return { json: method === 'POST' ? { tag: 'A-109', value: 0, ...JSON.parse(body) } : assets };
  if (method === 'POST' && path === '/api/audit') return { json: JSON.parse(body) };
}
