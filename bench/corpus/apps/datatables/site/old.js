start($('#invoices').DataTable(settings.options));
