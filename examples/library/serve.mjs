// Serves the library and prints its URL: node serve.mjs healthy|broken [PORT]
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { layout, page } from './pages.mjs';

const [version, port] = process.argv.slice(2);
if (version !== 'healthy' && version !== 'broken') {
  console.error('usage: node serve.mjs healthy|broken [PORT]\nPORT is 3011 for healthy and 3012 for broken unless given; 0 picks a free one.');
  process.exit(2);
}
const broken = version === 'broken';
const script = readFileSync(new URL('library.js', import.meta.url));

/** @type {Map<string, import('./pages.mjs').Reader>} each visitor has data of their own */
const readers = new Map();

const server = createServer(async (request, response) => {
  const url = new URL(request.url ?? '/', 'http://127.0.0.1');
  const id = /reader=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1] ?? randomUUID();
  const reader = readers.get(id) ?? { loans: [], member: {} };
  readers.set(id, reader);
  /** @type {(status: number, type: string, body: string | Buffer, headers?: object) => void} */
  const send = (status, type, body, headers) => {
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'set-cookie': `reader=${id}; Path=/; HttpOnly`, ...headers }).end(body);
  };
  if (url.pathname === '/library.js') return send(200, 'text/javascript', script);
  if (url.pathname === '/poster.svg') return send(200, 'image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80"><rect width="120" height="80" fill="teal"/></svg>');
  if (url.pathname === '/api/reviews') return send(broken ? 500 : 200, 'application/json', broken ? '{}' : '["A book to read twice."]');

  const form = request.method === 'POST' ? Object.fromEntries(new URLSearchParams(await text(request))) : undefined;
  const { status = 200, title = '', body = '', redirect } = page({ path: url.pathname, query: url.searchParams, form, reader, broken });
  return redirect ? send(303, 'text/plain', '', { location: redirect }) : send(status, 'text/html', layout(title, body, reader, broken));
});
server.listen(Number(port ?? (broken ? 3012 : 3011)), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`);
});
