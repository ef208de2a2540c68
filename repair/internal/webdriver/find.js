// Runs in the page, and finds elements as the WebDriver clients do, many locators at a time.

/**
 * @param {({using: string, value: string}[] | null)[]} chains each query looks inside the first hit of the one before
 * @param {boolean} refer whether to return the elements themselves
 * @param {Record<string, () => any>} expressions those of dom: locators, by their source
 */
// eslint-disable-next-line no-unused-vars
function find(chains, refer, expressions) {
  /** @param {string | null} text */
  const tidy = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
  /** @param {Element} el */
  const shown = (el) => el.checkVisibility({ visibilityProperty: true }) && [el, ...el.children].some((box) => {
    const { width, height } = box.getBoundingClientRect();
    return width > 0 && height > 0;
  });
  /** @type {(root: ParentNode, selector: string) => Element[]} */
  const deep = (root, selector) => [...root.querySelectorAll(selector),
    ...[...root.querySelectorAll('*')].flatMap((el) => (el.shadowRoot ? deep(el.shadowRoot, selector) : []))];
  /** @type {(root: ParentNode, test: (text: string) => boolean) => Element[]} */
  const links = (root, test) => [...root.querySelectorAll('a')].filter((a) => shown(a) && test(tidy(a.innerText)));
  /** @type {(root: ParentNode, path: string) => Element[]} */
  const xpath = (root, path) => {
    const found = document.evaluate(path, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).filter((n) => n instanceof Element);
  };
  /** @param {Element} el */
  const names = (el) => [
    ...['aria-label', 'placeholder', 'title', 'alt'].map((name) => el.getAttribute(name)),
    ...[...(/** @type {HTMLInputElement} */ (el).labels ?? [])].map((label) => label.textContent),
    document.getElementById(el.getAttribute('aria-labelledby') ?? '')?.textContent ?? null,
    el.localName === 'label' ? null : [...el.childNodes].find((n) => n instanceof Text && tidy(n.data))?.textContent ?? null,
  ].map(tidy);
  /** @type {Record<string, (root: ParentNode, value: string) => Element[]>} */
  const strategies = {
    'css selector': (root, value) => [...root.querySelectorAll(value)],
    'deep css': deep,
    xpath,
    'link text': (root, value) => links(root, (text) => text === value.trim()),
    'partial link text': (root, value) => links(root, (text) => text.includes(value)),
    label: (root, value) => deep(root, 'body *').filter((el) => names(el).includes(value)),
    text: (_, value) => [...document.querySelectorAll('title, body, body *')]
      .filter((el) => el.textContent?.includes(value) && ![...el.children].some((child) => child.textContent?.includes(value))),
    jquery: (root, value) => /** @type {any} */ (window).jQuery(value, root).get(),
    dom: (_, value) => [expressions[value]() ?? []].flatMap((found) => (found instanceof Element ? found : [...found])),
  };

  /** @param {{using: string, value: string}[]} queries */
  function resolve(queries) {
    /** @type {any[]} */
    let found = [document];
    try {
      for (const { using, value } of queries) {
        found = using === 'index' ? found.slice(Number(value), Number(value) + 1) : strategies[using](found[0], value);
        if (!found.length) break;
      }
    } catch {
      return []; // a selector that does not parse
    }
    return found.map((el) => {
      const { x, y, width, height } = el.getBoundingClientRect();
      const top = found.length === 1 && el.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
      return {
        element: refer ? el : undefined, index: /** @type {any} */ (window)[Symbol.for('darn.screen')]?.numbers.get(el) ?? -1,
        visible: shown(el), clear: Boolean(top) && el.contains(top) && !el.matches(':disabled'),
      };
    });
  }
  return chains.map((queries) => (queries ? resolve(queries) : []));
}

/** @param {Element} el */
// eslint-disable-next-line no-unused-vars
function obstacle(el) {
  if (el.matches(':disabled')) return { kind: 'disabled', detail: 'element is not enabled' };
  el.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const box = el.getClientRects()[0];
  const top = box && /** @type {Document} */ (el.getRootNode()).elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  if (!box || box.height > innerHeight || (top && (el.contains(top) || top.closest('label')?.control === el))) return {};
  if (!top) return { kind: 'out of view', detail: 'element is outside of the viewport' };
  return { kind: 'covered', detail: `<${top.localName}> intercepts pointer events` };
}
