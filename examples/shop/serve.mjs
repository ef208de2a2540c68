// Serves one version of the shop and prints its URL: node serve.mjs v1|v2 [PORT]
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const [version, port, ...extra] = process.argv.slice(2);
if ((version !== 'v1' && version !== 'v2') || extra.length > 0) {
  console.error('usage: node serve.mjs v1|v2 [PORT]\nPORT is 3001 for v1 and 3002 for v2 unless given; 0 picks a free one.');
  process.exit(2);
}
process.env.PORT = port ?? (version === 'v1' ? '3001' : '3002');

// The server reads all its files as it loads, so the copy can go straight after.
const copy = mkdtempSync(join(tmpdir(), 'shop-'));
const removeCopy = () => rmSync(copy, { recursive: true, force: true });
process.once('exit', removeCopy);
for (const layer of new Set(['v1', version])) {
  cpSync(fileURLToPath(new URL(layer, import.meta.url)), copy, {
    recursive: true,
    filter: (path) => !['node_modules', 'test-results'].includes(basename(path)),
  });
}
await import(pathToFileURL(join(copy, 'server.mjs')).href);
removeCopy();
