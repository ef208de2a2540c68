/* global options */
// More regressions are in app.mjs.
// The search matches only the start of a queue's name.
options.queue.matcher = ({ term = '' }, group) => {
  const children = group.children.filter((c) => c.text.toLowerCase().startsWith(term.toLowerCase()));
  return children.length ? { ...group, children } : null;
};
// New keywords cannot be made.
options.keywords.tags = false;
// The limit on watchers is gone.
options.watchers.maximumSelectionLength = 0;
// The customer search starts from the first letter.
options.customer.minimumInputLength = 0;
