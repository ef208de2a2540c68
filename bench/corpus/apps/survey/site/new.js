start({ ...settings.form, showProgressBar: true, progressBarLocation: 'top' }).render(document.getElementById('survey'));
