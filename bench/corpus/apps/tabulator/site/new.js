/* global app, columns */
columns.warehouse.headerFilter = columns.status.editor = 'list';
columns.supplier.tooltip = (event, cell) => app.supplierName(cell);
start({ pagination: true, selectableRows: true });
