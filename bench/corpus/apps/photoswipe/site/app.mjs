/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': `photoswipe-${version}/dist` });

/** @type {(name: string, caption: string, hue: number) => object} */
function photo(name, caption, hue) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="2400" height="1600"><rect width="2400" height="1600" fill="hsl(${hue},40%,60%)"/></svg>`;
  return { name, caption, width: 2400, height: 1600, url: `data:image/svg+xml,${encodeURIComponent(svg)}` };
}

const listing = {
  photos: [
    photo('Front', 'The cottage from the lane', 30),
    photo('Kitchen', 'Kitchen with a wood stove', 80),
    photo('Bedroom', 'Main bedroom facing the sea', 200),
    photo('Bathroom', 'Bathroom with a walk-in shower', 260),
    photo('Garden', 'Walled garden in June', 120),
  ],
  plan: photo('Floor plan', 'Ground floor, 64 square metres', 0),
};

/** @type {import('../../../serve.mjs').Api} */
export function api({ path }) {
  if (path === '/api/listing') return { json: listing };
}
