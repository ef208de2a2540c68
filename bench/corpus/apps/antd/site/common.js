const settings = {
  categories: ['Computer', 'Display', 'Printer'],
  pagination: { pageSize: 5 },
  nameRules: [{ required: true, message: 'Give the asset a name' }],
  matches: (asset, query) => asset.name.toLowerCase().includes(query.toLowerCase()),
  inCategory: (category, asset) => asset.category === category,
  byValue: (a, b) => a.value - b.value,
  without: (assets, tag) => assets.filter((asset) => asset.tag !== tag),
  selectionText: (tags) => `${tags.length} selected`,
  sites: (chosen) => chosen,
  post: async (url, data) => (await fetch(url, { method: 'POST', body: JSON.stringify(data) })).json(),
};

function start(parts) {
  const { Button, DatePicker, Input, Popconfirm, Select, Switch, Table, message } = antd;
  const h = React.createElement;

  function Assets() {
    const [assets, setAssets] = React.useState([]);
    const [query, setQuery] = React.useState('');
    const [selected, setSelected] = React.useState([]);
    const [adding, setAdding] = React.useState(false);
    React.useEffect(() => { fetch('/api/assets').then((response) => response.json()).then(setAssets); }, []);

    async function add(values) {
      const asset = await settings.post('/api/assets', values);
      setAssets([asset, ...assets]);
      setAdding(false);
      message.success(`Registered ${asset.tag}`);
    }

    const columns = [
      { title: 'Tag', dataIndex: 'tag' },
      { title: 'Name', dataIndex: 'name' },
      { title: 'Category', dataIndex: 'category', filters: settings.categories.map((text) => ({ text, value: text })), onFilter: settings.inCategory },
      { title: 'Value', dataIndex: 'value', sorter: settings.byValue },
      {
        title: 'Actions',
        key: 'actions',
        render: (_, asset) => h(Popconfirm, { title: `Retire ${asset.tag}?`, onConfirm: () => setAssets(settings.without(assets, asset.tag)) },
          h(Button, { size: 'small' }, 'Retire')),
      },
    ];
    return h('section', null,
      h('div', { className: 'toolbar' },
        h(Input.Search, { placeholder: 'Find an asset', onSearch: setQuery, style: { width: 260 } }),
        h(Button, { type: 'primary', onClick: () => setAdding(true) }, 'New asset'),
        h('span', { id: 'selection' }, settings.selectionText(selected))),
      h(Table, {
        rowKey: 'tag',
        columns,
        dataSource: assets.filter((asset) => settings.matches(asset, query)),
        pagination: settings.pagination,
        rowSelection: { selectedRowKeys: selected, onChange: setSelected },
      }),
      h(parts.AssetDialog, { open: adding, onSave: add, onCancel: () => setAdding(false) }));
  }

  function Audit() {
    const [plan, setPlan] = React.useState({ date: null, sites: [], remind: false });
    const [saved, setSaved] = React.useState(null);
    const change = (key, value) => setPlan({ ...plan, [key]: value });
    return h('section', null,
      h('div', { className: 'toolbar' },
        h(DatePicker, { defaultPickerValue: parts.date('2024-03-01'), onChange: (_, text) => change('date', text) }),
        h(Select, { mode: 'multiple', placeholder: 'All sites', style: { width: 320 }, onChange: (sites) => change('sites', settings.sites(sites, plan.sites)) },
          ['Depot', 'Head office', 'Workshop'].map((site) => h(Select.Option, { key: site, value: site }, site))),
        h(Switch, { 'aria-label': 'Send reminders', onChange: (remind) => change('remind', remind) }),
        h(Button, { type: 'primary', onClick: async () => setSaved(await settings.post('/api/audit', plan)) }, 'Schedule')),
      saved && h('p', { role: 'status' },
        `Audit of ${saved.sites.join(' and ') || 'all sites'} on ${saved.date ?? 'a date to be agreed'}, ${saved.remind ? 'with' : 'without'} reminders`));
  }

  parts.render(h(React.Fragment, null,
    h('h1', null, 'Asset desk'),
    parts.tabs([{ key: 'assets', label: 'Assets', children: h(Assets) }, { key: 'audit', label: 'Audit', children: h(Audit) }])));
}
