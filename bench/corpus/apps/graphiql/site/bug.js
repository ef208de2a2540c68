// More regressions are in app.mjs.
// The Prettify button is gone; Merge and Copy remain.
document.head.append(Object.assign(document.createElement('style'), {
  textContent: '.graphiql-toolbar-button[aria-label^="Prettify"] { display: none !important }',
}));
// Merge, history entries and suggestions ignore clicks.
document.addEventListener('click', (event) => {
  if (event.target.closest('[aria-label^="Merge"], .graphiql-history-item-label, .CodeMirror-hint')) event.stopPropagation();
}, true);
