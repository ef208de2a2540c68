// How darn reaches a tab through the DevTools protocol.
const net = require('node:net');

/** @returns {Promise<number>} */
function freePort() {
  return new Promise((resolve, reject) => {
    const server = net.createServer().on('error', reject).listen(0, '127.0.0.1', () => {
      const { port } = /** @type {net.AddressInfo} */ (server.address());
      server.close(() => resolve(port));
    });
  });
}

/**
 * @param {any} page
 * @param {number | undefined} port
 */
async function findTab(page, port) {
  const session = await page.context().newCDPSession(page);
  const { targetInfo } = await session.send('Target.getTargetInfo');
  await session.detach();
  const testId = /\[([^=\]]+)=/.exec(page.getByTestId('x')._selector)?.[1] ?? 'data-testid';
  return { port, target: targetInfo.targetId, testId };
}

module.exports = { freePort, findTab };
