start({ ...settings.form, showProgressBar: 'top' }).render('survey');
