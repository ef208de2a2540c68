const settings = {
  data: () => ({
    products: [],
    query: '',
    shelf: '',
    page: 1,
    ordering: false,
    order: {},
    orders: [],
    rules: { supplier: [{ required: true, message: 'Name the supplier', trigger: 'change' }] },
  }),
  computed: {
    matching() {
      return this.products.filter(({ name, shelf }) => name.toLowerCase().includes(this.query.toLowerCase()) && (!this.shelf || shelf === this.shelf));
    },
    shown() {
      return this.matching.slice((this.page - 1) * 5, this.page * 5);
    },
  },
  async created() {
    this.products = await (await fetch('/api/products')).json();
  },
  methods: {
    search(query) {
      this.query = query;
      this.page = 1;
    },
    reorder(product) {
      this.order = { product: product.name, supplier: '', quantity: 1, express: false };
      this.ordering = true;
    },
    payload() {
      return this.order;
    },
    submit() {
      this.$refs.form.validate(async (valid) => {
        if (!valid) return;
        const response = await fetch('/api/orders', { method: 'POST', body: JSON.stringify(this.payload()) });
        this.orders.push((await response.json()).summary);
        this.ordering = false;
        this.$message.success('Order placed');
      });
    },
    drop(product) {
      this.products = this.products.filter(({ sku }) => sku !== product.sku);
    },
    discontinue(product) {
      this.$confirm(`Stop stocking ${product.name}?`, 'Discontinue').then(() => this.drop(product), () => {});
    },
    act(command, product) {
      if (command === 'discontinue') this.discontinue(product);
      else this.writeOff(product);
    },
    writeOff(product) {
      product.stock = 0;
    },
  },
};
