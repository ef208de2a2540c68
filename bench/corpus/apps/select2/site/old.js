/* global KEYWORDS */
start({
  customer: { ajax: { url: '/api/customers', dataType: 'json', data: (q) => ({ q }), results: (data) => data } },
  keywords: { tags: KEYWORDS },
  watchers: { maximumSelectionSize: 3 },
});
