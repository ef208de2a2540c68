/* global app, columns */
columns.warehouse.headerFilter = columns.status.editor = 'select';
columns.supplier.tooltip = (cell) => app.supplierName(cell);
start({ pagination: 'local', selectable: true });
