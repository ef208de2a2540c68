const settings = {
  defaultQuery: '# Library API\n',
  async fetcher(params) {
    const response = await fetch('/graphql', {
      method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(params),
    });
    return response.json();
  },
};
