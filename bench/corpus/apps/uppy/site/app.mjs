/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': `uppy-${version}/dist` });

/** @type {(body: string, name: string) => string | undefined} */
const field = (body, name) => body.match(new RegExp(`; name="${name}"\r\n\r\n(.*)\r\n`))?.[1];

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, body }, variant) {
  if (method !== 'POST' || path !== '/api/receipts') return;
  // Regression: text files are refused.
  if (variant === 'bug' && field(body, 'type') === 'text/plain') return { status: 500, json: { error: 'internal error' } };
  // Regression: the server drops the purpose.
  return { json: { name: field(body, 'name'), purpose: variant === 'bug' ? undefined : field(body, 'purpose') } };
}
