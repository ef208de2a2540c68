export const SEARCH = 'input[placeholder="Product name"]';
export const CLEAR_SEARCH = '.el-input:has(input[placeholder="Product name"]) .el-icon-circle-close';
export const SHELF_SELECT = '.el-select:has(input[placeholder="Any shelf"])';
export const FROZEN_OPTION = '//li[contains(@class, "el-select-dropdown__item")][span="Frozen"]';

export const PRODUCT_NAMES = '#products .el-table__body tr td:nth-child(2)';
export const BUTTER_ROW = '#products tr:has(td:has-text("Butter"))';
export const STOCK_CELL = 'td:nth-child(4)';
export const STOCK_HEADER = '//th[.//div[contains(text(), "In stock")]]';
export const REORDER = 'button:has-text("Reorder")';
export const MORE = 'button.el-dropdown-selfdefine';
export const WRITE_OFF = 'body > .el-dropdown-menu li:has-text("Write off")';
export const DISCONTINUE = 'body > .el-dropdown-menu li:has-text("Discontinue")';
export const CONFIRM = '//div[@class="el-message-box__btns"]/button[normalize-space()="OK"]';

export const NEXT_PAGE = '.el-pagination button:has(.el-icon-arrow-right)';
export const ACTIVE_PAGE = '.el-pager li.active';

export const DIALOG = '.el-dialog__wrapper:has(.el-dialog__title:has-text("Reorder"))';
export const DIALOG_CLOSE = '.el-dialog__header button[aria-label="Close"]';
export const SUPPLIER = '//label[text()="Supplier"]/following-sibling::div//input';
export const SUPPLIER_ERROR = '.el-form-item:has(label[for="supplier"]) .el-form-item__error';
export const QUANTITY_UP = '.el-input-number span:has(> i.el-icon-plus)';
export const EXPRESS = '//label[text()="Express"]/..//div[@role="switch"]';
export const PLACE_ORDER = '//button[span="Place order"]';
export const TOAST = '.el-message--success';
export const ORDERS = '#orders li';
