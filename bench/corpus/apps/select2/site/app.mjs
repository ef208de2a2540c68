/** @type {import('../../../serve.mjs').Mounts} */
export const mounts = (version) => ({ '/vendor/': version === 'old' ? 'select2-old' : 'select2-new/dist', '/jquery/': 'jquery-old/dist' });

const CUSTOMERS = ['Acme Tools', 'Northgate Dental', 'Northwind Traders', 'Zenith Labs'].map((text, i) => ({ id: i + 1, text }));

/** @type {import('../../../serve.mjs').Api} */
export function api({ method, path, query, body }, variant) {
  if (path === '/api/customers') {
    return { json: { results: CUSTOMERS.filter((c) => c.text.toLowerCase().includes((query.get('q') ?? '').toLowerCase())) } };
  }
  if (method !== 'POST' || path !== '/api/tickets/4182') return;
  const ticket = JSON.parse(body);
  const bug = variant === 'bug';
  const customer = CUSTOMERS.findIndex((c) => c.id === Number(ticket.customer));
  const list = (/** @type {string | string[]} */ value) => [value || []].flat().flatMap((s) => s.split(','));
  // Regression: removed watchers come back.
  const watchers = [...new Set([...(bug ? ['Ada Okafor', 'Ben Ito'] : []), ...list(ticket.watchers)])];
  return { json: {
    // Regression: the neighbouring customer is stored.
    Customer: CUSTOMERS[bug ? customer - 1 : customer]?.text ?? 'None',
    // Regression: Urgent is stored as High.
    Priority: bug && ticket.priority === 'Urgent' ? 'High' : ticket.priority,
    Queue: ticket.queue,
    Keywords: list(ticket.keywords).join(', '),
    Watchers: watchers.join(', '),
    // Regression: an empty assignee is ignored.
    Assignee: ticket.assignee || (bug ? 'Mina Haddad' : 'Nobody'),
  } };
}
