start(new DataTable('#invoices', settings.options));
