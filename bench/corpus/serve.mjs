// node serve.mjs APP VARIANT PORT   (VARIANT: old, new or bug; PORT 0 picks a free one)
//
// apps/APP/site/app.mjs describes the app:
//   mounts(version)        URL prefix -> folder under node_modules
//   api(request, variant)  optional; answers {status, json} or nothing
//   rewrite(path, html)    optional; edits an HTML page that comes from a package
// "/" is site/VERSION.html if that exists. "/app.js" is site/common.js + site/VERSION.js, and on the
// bug variant site/bug.js too, without its comments: no URL or markup tells "bug" from "new".
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** @typedef {{ method?: string, path: string, query: URLSearchParams, headers: http.IncomingHttpHeaders, body: string }} Request */
/** @typedef {(request: Request, variant: string) => { status?: number, json: unknown } | undefined} Api */
/** @typedef {(version: string) => Record<string, string>} Mounts */

const root = path.dirname(fileURLToPath(import.meta.url));
const [name, variant, port] = process.argv.slice(2);
const names = fs.readdirSync(path.join(root, 'apps'));
if (!names.includes(name) || !['old', 'new', 'bug'].includes(variant) || !/^\d+$/.test(port ?? '')) {
  console.error(`usage: node serve.mjs ${names.join('|')} old|new|bug PORT`);
  process.exit(2);
}
if (!fs.existsSync(path.join(root, 'node_modules'))) {
  console.error(`run "npm install" in ${root} first`);
  process.exit(2);
}

const site = path.join(root, 'apps', name, 'site');
const version = variant === 'old' ? 'old' : 'new';
/** @type {{ mounts: Mounts, api?: Api, rewrite?: (path: string, html: string) => string }} */
const app = await import(pathToFileURL(path.join(site, 'app.mjs')).href);
const mounts = Object.entries(app.mounts(version)).sort(([a], [b]) => b.length - a.length);

const CSP = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'";
/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html; charset=utf-8', '.js': 'text/javascript; charset=utf-8', '.css': 'text/css; charset=utf-8',
  '.json': 'application/json', '.svg': 'image/svg+xml', '.png': 'image/png', '.jpg': 'image/jpeg',
  '.gif': 'image/gif', '.woff': 'font/woff', '.woff2': 'font/woff2', '.ttf': 'font/ttf',
};

/** @param {string} file */
const isFile = (file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile();
/** @param {string} file */
const own = (file) => (isFile(path.join(site, file)) ? fs.readFileSync(path.join(site, file), 'utf8') : '');

function script() {
  const regressions = variant === 'bug' ? own('bug.js').replace(/^\s*\/\/.*\n/gm, '') : '';
  return [own('common.js'), regressions, own(`${version}.js`)].join('\n');
}

/** @param {string} urlPath */
function fromPackage(urlPath) {
  for (const [prefix, folder] of mounts) {
    if (!urlPath.startsWith(prefix)) continue;
    const base = path.join(root, 'node_modules', folder);
    const file = path.join(base, urlPath.slice(prefix.length) || 'index.html');
    if (file.startsWith(base + path.sep) && isFile(file)) return file;
  }
}

/** @type {(req: http.IncomingMessage) => Promise<[number, string, string | Buffer]>} */
async function answer(req) {
  const url = new URL(req.url ?? '/', 'http://127.0.0.1');
  const chunks = [];
  for await (const chunk of req) chunks.push(chunk);
  const request = {
    method: req.method, path: url.pathname, query: url.searchParams, headers: req.headers,
    body: Buffer.concat(chunks).toString(),
  };

  const reply = await app.api?.(request, variant);
  if (reply) return [reply.status ?? 200, '.json', JSON.stringify(reply.json)];
  if (url.pathname === '/app.js') return [200, '.js', script()];
  if (url.pathname === '/' && own(`${version}.html`)) return [200, '.html', own(`${version}.html`)];

  const file = fromPackage(decodeURIComponent(url.pathname));
  if (!file) return [404, '.json', '{"error":"not found"}'];
  const ext = path.extname(file);
  const data = fs.readFileSync(file);
  return [200, ext, ext === '.html' && app.rewrite ? app.rewrite(url.pathname, data.toString()) : data];
}

const server = http.createServer(async (req, res) => {
  const [status, ext, body] = await answer(req).catch(
    (e) => /** @type {const} */ ([500, '.json', JSON.stringify({ error: e.message })]),
  );
  res.writeHead(status, {
    'content-type': TYPES[ext] ?? 'application/octet-stream',
    'content-security-policy': CSP,
    'x-dns-prefetch-control': 'off',
    'cache-control': 'no-store',
  });
  res.end(body);
});
server.listen(Number(port), '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${address.port}`);
});
