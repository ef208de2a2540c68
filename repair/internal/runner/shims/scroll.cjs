// Runs in the page, and scrolls down in an element by its height.
module.exports = (/** @type {Element} */ el) => {
  const list = el.matches('html') ? document.scrollingElement ?? el : el;
  const from = list.scrollTop;
  list.scrollBy({ top: list.clientHeight, behavior: 'instant' });
  if (list.scrollTop === from) throw new Error('it is at its end');
};
