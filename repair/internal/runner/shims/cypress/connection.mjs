// The browser's connection to darn: what bridge.cjs does, over a WebSocket, which cy.intercept does not see.

/** @typedef {{op: string, arg: any}} Request */

/** @type {Map<number, (request: Request) => void>} */
const listeners = new Map();
/** @type {Promise<WebSocket>} */
let opened;
let lastId = 0;

/** @param {string} address port:token */
export function connect(address) {
  const [port, token] = address.split(':');
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
  socket.onmessage = ({ data }) => {
    const request = JSON.parse(data);
    listeners.get(request.id)?.(request);
  };
  opened = new Promise((resolve, reject) => {
    socket.onopen = () => {
      socket.send(`${token}\n`);
      resolve(socket);
    };
    socket.onerror = () => reject(new Error('the browser cannot reach darn on loopback'));
  });
}

/**
 * Sends a message, and has darn's requests about it answered until darn says to resume.
 * @param {object} message
 * @param {(request: Request) => Promise<unknown>} [answer]
 * @returns {Promise<void>}
 */
export async function converse(message, answer) {
  const id = ++lastId;
  const socket = await opened;
  /** @param {object} content */
  const send = (content) => socket.send(`${JSON.stringify({ id, ...content })}\n`);
  await new Promise((resume) => {
    listeners.set(id, async (request) => (request.op === 'resume' ? resume(null) : send({ reply: await answer?.(request) ?? null })));
    send(message);
  });
  listeners.delete(id);
}
