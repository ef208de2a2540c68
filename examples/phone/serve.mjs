// Starts the real Appium server with the replay driver, on loopback: node serve.mjs [PORT]. Port 0 takes a free one.
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { once } from 'node:events';

// Appium finds its drivers among the packages of its home folder.
const home = process.env.APPIUM_HOME = fs.mkdtempSync(path.join(os.tmpdir(), 'darn-appium-'));
fs.cpSync(path.join(import.meta.dirname, 'driver/package.json'), path.join(home, 'node_modules/darn-replay-driver/package.json'));
fs.symlinkSync(path.join(import.meta.dirname, 'driver/driver.cjs'), path.join(home, 'node_modules/darn-replay-driver/driver.cjs'));
process.on('exit', () => fs.rmSync(home, { recursive: true, force: true }));

let port = Number(process.argv[2] ?? 4723);
if (port === 0) {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  ({ port } = /** @type {net.AddressInfo} */ (probe.address()));
  await once(probe.close(), 'close');
}
const { main } = await import('appium');
await main({ address: '127.0.0.1', port, loglevel: 'error', appiumHome: home });
console.log(`Appium with the replay driver is at http://127.0.0.1:${port}`);
