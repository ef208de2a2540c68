from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as EC
from selenium.webdriver.support.ui import WebDriverWait


class Shop:
    ADD = (By.CSS_SELECTOR, "[data-testid='add-to-cart']")
    NOTICE = (By.ID, "notice")
    CART = (By.PARTIAL_LINK_TEXT, "Cart")
    TOTAL = (By.CSS_SELECTOR, "[data-testid='total']")
    EMPTY = (By.CLASS_NAME, "empty")

    def __init__(self, driver):
        self.driver = driver
        self.wait = WebDriverWait(driver, 3)

    def add(self, product):
        card = self.driver.find_element(By.CSS_SELECTOR, f"article[aria-label='{product}']")
        card.find_element(*self.ADD).click()
        self.wait.until(EC.text_to_be_present_in_element(self.NOTICE, product))

    def open_cart(self):
        self.wait.until(EC.element_to_be_clickable(self.CART)).click()

    def remove(self, sku):
        self.driver.find_element(By.CSS_SELECTOR, f"tr[data-sku='{sku}'] button").click()

    def text_of(self, locator):
        return self.wait.until(EC.visibility_of_element_located(locator)).text
