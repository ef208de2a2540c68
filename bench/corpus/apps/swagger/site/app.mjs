/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': `swagger-${version}` });

const BOOKS = [
  { id: 1, title: 'Salt and Cedar', author: 'Ines Varga', price: 18.5 },
  { id: 2, title: 'The Quiet Harbour', author: 'Tom Okafor', price: 12 },
  { id: 3, title: 'Winter Arithmetic', author: 'Mei Lindqvist', price: 24 },
];

/** @param {string} name */
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
/** @param {object} schema */
const content = (schema) => ({ 'application/json': { schema } });
/** @param {object} schema */
const ok = (schema) => ({ 200: { description: 'Success', content: content(schema) } });
const bookId = { name: 'bookId', in: 'path', required: true, description: 'ID of the book', schema: { type: 'integer' } };

/** @param {boolean} bug */
function spec(bug) {
  /** @type {Record<string, object>} */
  const book = { id: { type: 'integer' }, title: { type: 'string' }, author: { type: 'string' }, price: { type: 'number' } };
  const order = { bookId: { type: 'integer', example: 1 }, quantity: { type: 'integer', example: 1 } };
  /** @type {Record<string, { type: string, required?: string[], properties: Record<string, object> }>} */
  const schemas = {
    Book: { type: 'object', properties: book },
    BookSummary: { type: 'object', properties: { id: book.id, title: book.title, author: book.author } },
    Order: { type: 'object', required: ['bookId', 'quantity'], properties: order },
    Receipt: { type: 'object', properties: { total: { type: 'number' }, currency: { type: 'string' } } },
  };
  // Regression: the Book schema loses its author (BookSummary keeps one).
  if (bug) delete book.author;
  // Regression: the Receipt schema loses its currency.
  if (bug) delete schemas.Receipt.properties.currency;
  return {
    openapi: '3.0.0',
    info: { title: 'Bookshop API', version: '2.4.0', description: 'Catalogue and orders of the shop.' },
    servers: [{ url: '/api' }],
    tags: [{ name: 'books', description: 'The catalogue' }, { name: 'orders', description: 'Buying' }, { name: 'account', description: 'The signed-in customer' }],
    paths: {
      '/books': { get: {
        tags: ['books'], operationId: 'listBooks', summary: 'List books', responses: ok({ type: 'array', items: ref('BookSummary') }),
        parameters: [{ name: 'limit', in: 'query', description: 'Page size', schema: { type: 'integer' } }],
      } },
      '/books/{bookId}': {
        get: { tags: ['books'], operationId: 'getBook', summary: 'Find a book by ID', parameters: [bookId], responses: ok(ref('Book')) },
        // Regression: this operation is gone.
        delete: bug ? undefined : { tags: ['books'], operationId: 'deleteBook', summary: 'Withdraw a book', parameters: [bookId], responses: { 200: { description: 'Withdrawn' } } },
      },
      '/orders': { post: {
        tags: ['orders'], operationId: 'placeOrder', summary: 'Place an order',
        requestBody: { required: true, content: content(ref('Order')) }, responses: ok(ref('Receipt')),
      } },
      '/account': { get: {
        tags: ['account'], operationId: 'getAccount', summary: 'Show my account', security: [{ shopKey: [] }],
        responses: { 200: { description: 'Success' }, 401: { description: 'No valid key' } },
      } },
    },
    components: { schemas, securitySchemes: { shopKey: { type: 'apiKey', in: 'header', name: 'X-Shop-Key' } } },
  };
}

const LEGACY = {
  openapi: '3.0.0',
  info: { title: 'Bookshop API (legacy)', version: '1.9.2' },
  servers: [{ url: '/api' }],
  paths: { '/titles': { get: { tags: ['titles'], summary: 'List titles', responses: { 200: { description: 'Success' } } } } },
};

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, query, headers, body }, variant) {
  const bug = variant === 'bug';
  if (path === '/openapi.json') return { json: spec(bug) };
  if (path === '/v1/openapi.json') return { json: LEGACY };
  if (path === '/api/books') return { json: BOOKS.slice(0, Number(query.get('limit') ?? BOOKS.length)) };
  if (path.startsWith('/api/books/')) {
    const id = Number(path.split('/').pop());
    if (method === 'DELETE') return { json: { withdrawn: id } };
    // Regression: off by one, so the wrong book comes back.
    const book = BOOKS.find((b) => b.id === (bug ? id + 1 : id));
    return book ? { json: book } : { status: 404, json: { error: 'no such book' } };
  }
  if (path === '/api/orders' && method === 'POST') {
    const { bookId, quantity } = JSON.parse(body);
    const book = BOOKS.find((b) => b.id === bookId);
    if (!book) return { status: 404, json: { error: 'no such book' } };
    // Regression: the total ignores the quantity.
    return { json: { total: book.price * (bug ? 1 : quantity), currency: 'EUR' } };
  }
  if (path === '/api/account') {
    return headers['x-shop-key'] === 'demo-key' ? { json: { customer: 'Ada Reader' } } : { status: 401, json: { error: 'no valid key' } };
  }
}
