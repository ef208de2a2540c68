/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': `tinymce-${version}` });

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, body }) {
  if (method === 'POST' && path === '/api/publish') return { json: { html: body } };
}
