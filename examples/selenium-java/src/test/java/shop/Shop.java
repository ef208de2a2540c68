package shop;

import java.time.Duration;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.support.FindBy;
import org.openqa.selenium.support.PageFactory;
import org.openqa.selenium.support.ui.ExpectedConditions;
import org.openqa.selenium.support.ui.WebDriverWait;

class Shop {
  private static final By ADD = By.cssSelector("[data-testid='add-to-cart']");
  private static final By NOTICE = By.id("notice");

  @FindBy(partialLinkText = "Cart")
  private WebElement cart;

  @FindBy(css = "[data-testid='total']")
  private WebElement total;

  private final WebDriver driver;
  private final WebDriverWait wait;

  Shop(WebDriver driver) {
    this.driver = driver;
    wait = new WebDriverWait(driver, Duration.ofSeconds(3));
    PageFactory.initElements(driver, this);
  }

  void add(String product) {
    driver.findElement(By.cssSelector("article[aria-label='" + product + "']")).findElement(ADD).click();
    wait.until(ExpectedConditions.textToBePresentInElementLocated(NOTICE, product));
  }

  void openCart() {
    cart.click();
  }

  void remove(String sku) {
    driver.findElement(By.cssSelector(String.format("tr[data-sku='%s'] button", sku))).click();
  }

  String total() {
    return total.getText();
  }

  String emptyMessage() {
    return wait.until(ExpectedConditions.visibilityOfElementLocated(By.className("empty"))).getText();
  }
}
