// The search only matches the start of a name.
settings.matches = (asset, query) => asset.name.toLowerCase().startsWith(query.toLowerCase());
// The category filter is inverted.
settings.inCategory = (category, asset) => asset.category !== category;
// Values are compared as text.
settings.byValue = (a, b) => String(a.value).localeCompare(String(b.value));
// Retiring keeps the asset.
settings.without = (assets) => [...assets];
// The selection is counted one short.
settings.selectionText = (tags) => `${Math.max(tags.length - 1, 0)} selected`;
// A site that is taken off the audit stays on it.
settings.sites = (chosen, before) => [...new Set([...before, ...chosen])];
// The pager is stuck on the first page.
settings.pagination.current = 1;
// The name is no longer required.
settings.nameRules = [];
{
  const { post } = settings;
  settings.post = (url, data) => post(url, url === '/api/assets'
    // The chosen category is replaced by the first one.
    ? { ...data, category: settings.categories[0] }
    // The audit's day and month are swapped, and only its first site is kept.
    : { ...data, date: data.date && data.date.replace(/-(\d+)-(\d+)/, '-$2-$1'), sites: data.sites.slice(0, 1) });
}
