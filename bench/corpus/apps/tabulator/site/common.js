const say = (text) => { document.getElementById('message').textContent = text; };
const columns = {
  name: { title: 'Item', headerFilter: 'input', headerFilterPlaceholder: 'Search items' },
  warehouse: { title: 'Warehouse', headerFilterPlaceholder: 'Any warehouse', headerFilterParams: { values: ['Bristol', 'Glasgow', 'Leeds'] } },
  quantity: { title: 'Quantity', sorter: 'number' },
  supplier: { title: 'Supplier' },
  status: {
    title: 'Status', editorParams: { values: ['Active', 'On hold', 'Discontinued'] },
    async cellEdited(cell) {
      const saved = await (await fetch('/api/stock', { method: 'PUT', body: JSON.stringify(cell.getRow().getData()) })).json();
      say(`Saved: ${saved.name} is ${saved.status}`);
    },
  },
};
const settings = { ajaxURL: '/api/stock', layout: 'fitColumns', paginationSize: 5 };
const app = { supplierName: (cell) => cell.getRow().getData().supplierName, toReorder: (table) => table.getSelectedData() };

function start(release) {
  const table = new Tabulator('#stock', {
    ...release, ...settings, columns: Object.entries(columns).map(([field, column]) => ({ field, ...column })),
  });
  document.getElementById('refresh').onclick = () => table.setData().catch(() => {});
  document.getElementById('reorder').onclick = () => say(`Reordered: ${app.toReorder(table).map((item) => item.name).join(', ')}`);
}
