// Serves the shop on 127.0.0.1 and prints its URL. PORT=0 picks a free port.
import { createServer } from 'node:http';
import { handle } from './src/routes.mjs';

const port = process.env.PORT || '3000';
if (!/^\d+$/.test(port) || Number(port) > 65535) {
  console.error(`The port must be a number from 0 to 65535, not "${port}".`);
  process.exit(2);
}

const server = createServer(handle);
server.on('error', (error) => {
  console.error(`${error.message}. Choose another port, or 0 for a free one.`);
  process.exit(1);
});
server.listen(Number(port), '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${address.port}`);
});
