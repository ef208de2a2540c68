ELEMENT.locale(ELEMENT.lang.en);
new Vue({
  ...settings,
  template: `
    <main id="app">
      <h1>Stockroom</h1>
      <div class="toolbar">
        <el-input :value="query" @input="search" placeholder="Product name" clearable style="width: 240px" />
        <el-select v-model="shelf" placeholder="Any shelf" style="width: 200px">
          <el-option v-for="name in ['Chilled', 'Dry goods', 'Frozen']" :key="name" :label="name" :value="name" />
        </el-select>
      </div>
      <el-table :data="shown" id="products">
        <el-table-column prop="sku" label="SKU" />
        <el-table-column prop="name" label="Product" />
        <el-table-column prop="shelf" label="Shelf" />
        <el-table-column prop="stock" label="In stock" sortable />
        <el-table-column label="Actions" width="240">
          <template slot-scope="{ row }">
            <el-button size="mini" @click="reorder(row)">Reorder</el-button>
            <el-dropdown trigger="click" @command="act($event, row)">
              <el-button size="mini">More</el-button>
              <el-dropdown-menu slot="dropdown">
                <el-dropdown-item command="write-off">Write off</el-dropdown-item>
                <el-dropdown-item command="discontinue">Discontinue</el-dropdown-item>
              </el-dropdown-menu>
            </el-dropdown>
          </template>
        </el-table-column>
      </el-table>
      <el-pagination layout="total, prev, pager, next" :total="matching.length" :page-size="5" :current-page.sync="page" />
      <h2>Today's orders</h2>
      <ul id="orders"><li v-for="summary in orders">{{ summary }}</li></ul>
      <el-dialog :title="'Reorder ' + order.product" :visible.sync="ordering">
        <el-form ref="form" :model="order" :rules="rules" label-width="120px">
          <el-form-item label="Supplier" prop="supplier"><el-input v-model="order.supplier" /></el-form-item>
          <el-form-item label="Quantity"><el-input-number v-model="order.quantity" :min="1" /></el-form-item>
          <el-form-item label="Express"><el-switch v-model="order.express" /></el-form-item>
        </el-form>
        <template slot="footer">
          <el-button @click="ordering = false">Cancel</el-button>
          <el-button type="primary" @click="submit">Place order</el-button>
        </template>
      </el-dialog>
    </main>`,
}).$mount('#app');
