// Turns a screen of the file into the page source that a device would give.
const { DOMImplementation } = require('@xmldom/xmldom');

/**
 * @typedef {import('./app.cjs').App} App
 * @typedef {import('./app.cjs').Box} Box
 * @typedef {import('./app.cjs').Node} Node
 * @typedef {import('./app.cjs').View} View
 */

/** @param {Node} node */
const children = (node) => /** @type {Node[]} */ ([...node.childNodes].filter((child) => child.nodeType === child.ELEMENT_NODE));

/** @type {Record<string, string>} */
const CLASSES = {
  View: 'android.view.View', ViewGroup: 'android.view.ViewGroup',
  RecyclerView: 'androidx.recyclerview.widget.RecyclerView', DrawerLayout: 'androidx.drawerlayout.widget.DrawerLayout',
};

/** @type {(app: App, node: Node, type: string, box: Box) => Record<string, unknown>} */
function android(app, node, type, { x, y, width, height }) {
  const own = (/** @type {string} */ name) => app.fill(node.getAttribute(name) ?? '');
  const [id, typed] = [own('id'), app.variables[own('bind')]];
  return {
    package: app.screen.getAttribute('package') ?? app.name, class: type, text: typed || own('text') || own('hint'),
    'resource-id': id && (id.includes(':') ? id : `${app.name}:id/${id}`), 'content-desc': own('desc'), hint: own('hint'),
    clickable: ['tap', 'swap', 'set', 'bind'].some((name) => node.hasAttribute(name)), enabled: true, selected: node.hasAttribute('selected'),
    password: node.hasAttribute('password'), scrollable: node.hasAttribute('rows'), 'showing-hint': node.hasAttribute('hint') && !typed,
    bounds: `[${x},${y}][${x + width},${y + height}]`, displayed: true,
  };
}

/** @type {(app: App, node: Node, type: string, box: Box) => Record<string, unknown>} */
function ios(app, node, type, box) {
  const own = (/** @type {string} */ name) => app.fill(node.getAttribute(name) ?? '');
  const value = app.variables[own('bind')] || own('hint') || (node.hasAttribute('selected') ? '1' : type.endsWith('StaticText') ? own('text') : '');
  return { type, name: own('id') || own('text'), label: own('text'), value, placeholderValue: own('hint'), enabled: true, visible: true, ...box };
}

/**
 * Draws the screen on top of the app's stack. A recorded one is left as it is.
 * @param {App} app
 */
function draw(app) {
  const { screen } = app;
  const name = screen.getAttribute('name');
  const document = new DOMImplementation().createDocument(null, '');
  const line = app.size.height / 18;
  const numbers = new Map([...screen.getElementsByTagName('*')].map((node, i) => [node, i]));

  /** @type {(parent: any, tag: string, attributes: Record<string, unknown>, written: Node, box: Box) => View} */
  function add(parent, tag, attributes, written, box) {
    const view = Object.assign(document.createElement(tag), { key: `${name}-${numbers.get(written) ?? tag}`, box, written });
    for (const [key, value] of Object.entries(attributes)) if (value !== '' || key === 'text') view.setAttribute(key, String(value));
    return parent.appendChild(view);
  }

  /** @type {(parent: any, node: Node) => View} */
  function copy(parent, node) {
    const [x, y, right, bottom] = (node.getAttribute('bounds') ?? '0 0 0 0').match(/-?\d+/g)?.map(Number) ?? [];
    const attributes = Object.fromEntries([...node.attributes].filter((a) => a.name !== 'tap').map((a) => [a.name, a.value]));
    const view = add(parent, node.tagName, attributes, node, { x, y, width: right - x, height: bottom - y });
    for (const child of children(node)) copy(view, child);
    return view;
  }

  /** @param {Node} node */
  function inSight(node) {
    const all = children(node).filter((child) => !child.hasAttribute('if') || app.variables[child.getAttribute('if') ?? '']);
    const first = app.offsets[name ?? ''] ?? 0;
    return node.hasAttribute('rows') ? all.slice(first, first + Number(node.getAttribute('rows'))) : all;
  }

  /** @type {(node: Node) => number} */
  const heightOf = (node) => (node.hasAttribute('across') ? line : Math.max(line, inSight(node).reduce((sum, child) => sum + heightOf(child), 0)));

  /** @type {(parent: View, node: Node) => void} Views stand one under another, or with "across" side by side. */
  function fill(parent, node) {
    const all = inSight(node);
    let { x, y } = parent.box;
    all.forEach((child, index) => {
      const width = Math.floor(parent.box.width / (node.hasAttribute('across') ? all.length : 1) * Number(child.getAttribute('share') ?? 1));
      const box = { x, y: Math.round(y), width, height: Math.floor(heightOf(child)) };
      const type = app.ios ? `XCUIElementType${child.tagName}` : CLASSES[child.tagName] ?? `android.widget.${child.tagName}`;
      fill(add(parent, type, { index, ...(app.ios ? ios : android)(app, child, type, box) }, child, box), child);
      if (node.hasAttribute('across')) x += width;
      else y += heightOf(child);
    });
  }

  if (children(screen)[0]?.tagName === 'hierarchy') return copy(document, children(screen)[0]);
  const whole = { x: 0, y: 0, ...app.size };
  const box = screen.hasAttribute('popup') ? { x: Math.round(whole.width / 4), y: Math.round(line), width: Math.round(whole.width * 0.7), height: Math.round(heightOf(screen)) } : whole;
  const root = add(document, app.ios ? 'AppiumAUT' : 'hierarchy', app.ios ? {} : app.size, screen, whole);
  const type = app.ios ? 'XCUIElementTypeApplication' : 'android.widget.FrameLayout';
  fill(add(root, type, app.ios ? { type, name: app.name, ...whole } : android(app, screen, type, box), screen, box), screen);
  return root;
}

module.exports = { draw, children };
