// Runs in an empty page, and builds there the document that a trace has recorded.

/** @typedef {{text?: string, tag?: string, attributes?: Record<string, string>, children?: Recorded[]}} Recorded */

/** @param {Recorded} top */
module.exports = async (top) => {
  /** @type {Promise<unknown>[]} */
  const loading = [];
  /**
   * @param {Node} parent
   * @param {Recorded} recorded
   */
  function build(parent, { text = '', tag, attributes = {}, children = [] }) {
    const owner = parent.ownerDocument ?? /** @type {Document} */ (parent);
    const name = tag?.toLowerCase();
    const marked = (/** @type {string} */ what) => attributes[`__playwright_${what}_`];
    if (!name) return void parent.appendChild(owner.createTextNode(text));
    if (['script', 'meta', 'object', 'embed'].includes(name) || (name === 'link' && attributes.rel !== 'stylesheet')) return;
    if (marked('style_sheet') !== undefined) return build(parent, { tag: 'style', children: [{ text: marked('style_sheet') }] });
    if (marked('shadow_root')) {
      const shadow = /** @type {Element} */ (parent).attachShadow({ mode: 'open' });
      return children.forEach((child) => build(shadow, child));
    }
    const svg = name === 'svg' || (parent instanceof SVGElement && parent.localName !== 'foreignObject');
    /** @type {any} */
    const element = svg ? owner.createElementNS('http://www.w3.org/2000/svg', tag ?? '') : owner.createElement(name);
    const isFrame = name === 'iframe' || name === 'frame';
    for (const [key, value] of Object.entries(attributes)) {
      if (/^(?!__playwright|on)[a-z_][\w:.-]*$/i.test(key) && !(isFrame && /^(src|srcdoc|sandbox)$/i.test(key))) element.setAttribute(key, value);
    }
    if (name === 'link') loading.push(new Promise((resolve) => { element.onload = element.onerror = resolve; }));
    parent.appendChild(element);
    const inside = isFrame && children.length ? element.contentDocument : element;
    if (inside !== element) inside.replaceChildren();
    children.forEach((child) => build(inside, child));
    if (marked('checked') === 'true') element.checked = true;
    if (marked('selected') === 'true') element.selected = true;
    if (marked('dialog_open') === 'modal') element.removeAttribute('open');
    if (marked('dialog_open') === 'modal') element.showModal();
    if (marked('popover_open') === 'true') element.showPopover();
  }
  document.replaceChildren();
  build(document, top);
  await Promise.all(loading);
};
