// Tells darn what is typed into password fields, so that it can keep that out of all that it says.
const { send } = require('../bridge.cjs');

/** @param {any} launched a browser, or a context */
async function tellPasswords(launched) {
  if (launched.newContext) {
    const newContext = launched.newContext;
    launched.newContext = async (/** @type {unknown[]} */ ...args) => tellPasswords(await newContext.apply(launched, args));
    return launched;
  }
  await launched.exposeFunction('__darnPassword', (/** @type {unknown} */ told) => send({ log: { password: String(told) } }));
  await launched.addInitScript({ path: require.resolve('../passwords.js') });
  return launched;
}

module.exports = { tellPasswords };
