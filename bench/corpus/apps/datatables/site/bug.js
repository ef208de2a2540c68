// Customers are left out of the search.
settings.options.columns[1].searchable = false;
// Amounts are ordered as text.
settings.options.columns[3].type = 'string';
// The due date can only be ordered latest first.
settings.options.columns[2].orderSequence = ['desc'];
// "25" shows twenty rows.
settings.options.lengthMenu = [[10, 20, 50, 100], [10, 25, 50, 100]];
// A search without matches claims that there are no invoices at all.
settings.options.language = { zeroRecords: 'No data available in table' };
// "Overdue" is matched by its first letter, so open invoices are listed too.
settings.statusPattern = (status) => (status ? `^${status[0]}` : '');
// The details show the invoice number as the purchase order.
settings.details = (invoice) => `<div class="invoice-details">Purchase order ${invoice.number}</div>`;
// The total covers only the visible page.
settings.counted = { page: 'current' };
settings.ready = (table) => {
  // Next skips a page.
  addEventListener('click', (event) => {
    if (event.target.closest('.dt-paging-button.next')) table.page('next');
  }, true);
  // Next stays enabled on the last page.
  table.on('draw', () => queueMicrotask(() => $('.dt-paging-button.next').removeClass('disabled').removeAttr('aria-disabled')));
};
