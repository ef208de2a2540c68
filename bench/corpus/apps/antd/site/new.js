{
  const { Form, Input, Modal, Select, Tabs } = antd;
  const h = React.createElement;

  const AssetDialog = ({ open, onSave, onCancel }) => {
    const [form] = Form.useForm();
    return h(Modal, { open, title: 'Register an asset', onOk: form.submit, onCancel, destroyOnClose: true },
      h(Form, { form, layout: 'vertical', preserve: false, onFinish: onSave },
        h(Form.Item, { label: 'Name', name: 'name', rules: settings.nameRules }, h(Input)),
        h(Form.Item, { label: 'Category', name: 'category' },
          h(Select, { placeholder: 'Choose a category', options: settings.categories.map((value) => ({ value, label: value })) }))));
  };

  start({
    AssetDialog,
    date: dayjs,
    tabs: (items) => h(Tabs, { items }),
    render: (app) => ReactDOM.createRoot(document.getElementById('root')).render(app),
  });
}
