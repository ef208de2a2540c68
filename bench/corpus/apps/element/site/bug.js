Object.assign(settings.computed, {
  // The shelf is ignored.
  matching() {
    return this.products.filter(({ name }) => name.toLowerCase().includes(this.query.toLowerCase()));
  },
  // Later pages start one product early.
  shown() {
    return this.matching.slice(Math.max((this.page - 1) * 5 - 1, 0), this.page * 5);
  },
});
Object.assign(settings.methods, {
  // An emptied search box keeps the last search.
  search(query) {
    this.query = query || this.query;
    this.page = 1;
  },
  // Orders are always for one unit and never express.
  payload() {
    return { ...this.order, quantity: 1, express: false };
  },
  // The product after the chosen one is discontinued.
  drop(product) {
    this.products.splice(this.products.indexOf(product) + 1, 1);
  },
  // Writing off takes away a single unit.
  writeOff(product) {
    product.stock -= 1;
  },
});
{
  // The supplier is no longer required.
  const { data } = settings;
  settings.data = () => ({ ...data(), rules: {} });
  // Stock levels arrive as text and are sorted as text.
  settings.created = async function () {
    const products = await (await fetch('/api/products')).json();
    this.products = products.map((product) => ({ ...product, stock: String(product.stock) }));
  };
}
// The dialog's corner button does nothing.
addEventListener('click', (event) => {
  if (event.target.closest('.el-dialog__headerbtn')) event.stopPropagation();
}, true);
