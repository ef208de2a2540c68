import { createRequire } from 'node:module';

// Not imported, so that the repository type-checks without the corpus's packages installed.
const { buildSchema, graphqlSync } = createRequire(import.meta.url)('graphql');

/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': `graphiql-${version}`, '/react/': 'react/umd', '/react-dom/': 'react-dom/umd' });

const ON_SHELF = 'Copies on the shelf right now.';
const OWNED = 'Copies that the library owns.';

// Regressions: "books" has no description, two descriptions are swapped, and the deprecation has no reason.
/** @param {boolean} bug */
const schema = (bug) => `
  type Query {
    ${bug ? '' : '"The whole catalogue."'}
    books: [Book!]!
    "One book, by its catalogue number."
    book(id: ID!): Book
    "Everyone with a book in the catalogue."
    authors: [Author!]!
  }
  "A title that the library holds."
  type Book {
    id: ID!
    title: String!
    year: Int!
    "${bug ? OWNED : ON_SHELF}"
    copiesAvailable: Int!
    "${bug ? ON_SHELF : OWNED}"
    copiesTotal: Int!
    shelf: String @deprecated${bug ? '' : '(reason: "Shelves are assigned per branch.")'}
  }
  "Someone who wrote a book."
  type Author {
    id: ID!
    name: String!
  }
`;
const BOOKS = [
  { id: '1', title: 'Emma', year: 1815, copiesAvailable: 2, copiesTotal: 3 },
  { id: '2', title: 'Dracula', year: 1897, copiesAvailable: 0, copiesTotal: 1 },
];
const AUTHORS = [{ id: '1', name: 'Jane Austen' }, { id: '2', name: 'Bram Stoker' }];

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, body }, variant) {
  if (method !== 'POST' || path !== '/graphql') return;
  const { query, variables, operationName } = JSON.parse(body);
  const bug = variant === 'bug';
  const rootValue = {
    books: BOOKS,
    // Regression: the ID is ignored.
    book: (/** @type {{ id: string }} */ { id }) => BOOKS.find((book) => bug || book.id === id),
    authors: AUTHORS,
  };
  const result = graphqlSync({
    schema: buildSchema(schema(bug)), source: query, rootValue, variableValues: variables,
    // Regression: the first operation runs, whichever was chosen.
    operationName: bug ? query.match(/query (\w+)/)?.[1] : operationName,
  });
  // Regression: validation errors are hidden behind a generic one.
  return { json: bug && result.errors ? { errors: [{ message: 'Internal server error' }] } : result };
}
