{
  const { Form, Input, Modal, Select, Tabs } = antd;
  const h = React.createElement;

  const AssetDialog = Form.create()(({ form, open, onSave, onCancel }) => {
    const submit = () => form.validateFields((errors, values) => errors || onSave(values));
    return h(Modal, { visible: open, title: 'Register an asset', onOk: submit, onCancel, destroyOnClose: true },
      h(Form, { layout: 'vertical' },
        h(Form.Item, { label: 'Name' }, form.getFieldDecorator('name', { rules: settings.nameRules })(h(Input))),
        h(Form.Item, { label: 'Category' }, form.getFieldDecorator('category')(
          h(Select, { placeholder: 'Choose a category' }, settings.categories.map((value) => h(Select.Option, { key: value, value }, value)))))));
  });

  start({
    AssetDialog,
    date: moment,
    tabs: (items) => h(Tabs, null, items.map(({ key, label, children }) => h(Tabs.TabPane, { key, tab: label }, children))),
    render: (app) => ReactDOM.render(app, document.getElementById('root')),
  });
}
