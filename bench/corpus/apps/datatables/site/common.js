const settings = {
  options: {
    ajax: '/api/invoices',
    order: [[2, 'desc']],
    columns: [
      { data: 'number' },
      { data: 'customer' },
      { data: 'due' },
      { data: 'amount', render: (value, type) => (type === 'display' ? `$${value.toFixed(2)}` : value) },
      { data: 'status' },
      { data: null, orderable: false, searchable: false, defaultContent: '<button type="button" class="details">Details</button>' },
    ],
  },
  statusPattern: (status) => (status ? `^${status}$` : ''),
  details: (invoice) => `<div class="invoice-details">Purchase order ${invoice.order}</div>`,
  counted: { search: 'applied' },
  ready() {},
};

function start(table) {
  $('#status').on('change', (event) => table.column(4).search(settings.statusPattern(event.target.value), true, false).draw());
  $('#invoices').on('click', 'button.details', (event) => {
    const row = table.row(event.target.closest('tr'));
    if (row.child.isShown()) row.child.hide();
    else row.child(settings.details(row.data())).show();
  });
  table.on('draw', () => {
    const total = table.rows(settings.counted).data().reduce((sum, invoice) => sum + invoice.amount, 0);
    $('#total').text(`$${total.toFixed(2)}`);
  });
  settings.ready(table);
}
