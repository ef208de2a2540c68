/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({
  '/vendor/': `survey-${version}`,
  '/knockout/': 'knockout/build/output',
  '/core/': 'survey-core',
});

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, body }) {
  if (method === 'POST' && path === '/api/responses') return { json: { answers: JSON.parse(body) } };
}
