// A PNG with a dark bar for each text, which is enough to tell what has been painted over.
const zlib = require('node:zlib');

/** @type {(type: string, data: Buffer) => Buffer} */
function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(zlib.crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** @param {import('./app.cjs').App} app */
function screenshot(app) {
  const { width, height } = app.size;
  const rows = Array.from({ length: height }, () => Buffer.alloc(width + 1, 255).fill(0, 0, 1));
  for (const { box } of app.views().filter((view) => view.getAttribute('text') || view.getAttribute('label'))) {
    for (const row of rows.slice(box.y + box.height / 3, box.y + box.height * 2 / 3)) row.fill(40, Math.min(box.x + 1, width), Math.min(box.x + box.width, width));
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]); // 8 bits of grey
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), chunk('IHDR', header), chunk('IDAT', zlib.deflateSync(Buffer.concat(rows))), chunk('IEND', Buffer.alloc(0))]);
}

module.exports = { screenshot };
