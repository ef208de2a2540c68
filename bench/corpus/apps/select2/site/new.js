/* global KEYWORDS */
start({
  customer: { ajax: { url: '/api/customers', dataType: 'json' } },
  keywords: { tags: true, data: KEYWORDS },
  watchers: { maximumSelectionLength: 3 },
});
