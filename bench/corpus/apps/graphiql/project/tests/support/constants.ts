export const QUERIES = {
  titles: '{ books { title } }',
  authors: '{ authors { name } }',
  byId: 'query Book($id: ID!) { book(id: $id) { title year } }',
  twoOperations: 'query Titles { books { title } } query Writers { authors { name } }',
  withFragment: '{ books { ...Card } } fragment Card on Book { title year }',
};

export const LABELS = {
  docs: 'Docs',
  variables: 'Query Variables',
  searchSchema: 'Search Schema...',
};
