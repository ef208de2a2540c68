const options = {
  customer: { placeholder: 'Find a customer', minimumInputLength: 2 },
  priority: { minimumResultsForSearch: Infinity },
  queue: {},
  keywords: {},
  watchers: {},
  assignee: { placeholder: 'Unassigned', allowClear: true },
};
const KEYWORDS = ['export', 'invoice', 'login'];

function start(release) {
  for (const id in options) $(`#${id}`).select2({ width: '360px', ...release[id], ...options[id] });
  $('#ticket').on('submit', async (event) => {
    event.preventDefault();
    const ticket = Object.fromEntries(Object.keys(options).map((id) => [id, $(`#${id}`).val()]));
    const saved = await (await fetch('/api/tickets/4182', { method: 'POST', body: JSON.stringify(ticket) })).json();
    $('#saved').empty();
    for (const [name, value] of Object.entries(saved)) {
      $('#saved').append($('<dt>').text(name), $('<dd>').attr('data-testid', `saved-${name.toLowerCase()}`).text(value));
    }
  });
}
