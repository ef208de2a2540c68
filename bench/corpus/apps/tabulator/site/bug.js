/* global app, columns */
// One more regression is in app.mjs.
// Quantities sort as text.
columns.quantity.sorter = 'string';
// The warehouse filter is inverted, and the search matches only the start of a name.
columns.warehouse.headerFilterFunc = '!=';
columns.name.headerFilterFunc = 'starts';
// Pages are one row short.
settings.paginationSize = 4;
// A failed load is taken for an empty list.
settings.ajaxRequestFunc = (url) => fetch(url).then((response) => (response.ok ? response.json() : []));
// The tooltip names the item, not the supplier.
app.supplierName = (cell) => cell.getRow().getData().name;
// Only the first selected row is reordered.
app.toReorder = (table) => table.getSelectedData().slice(0, 1);
