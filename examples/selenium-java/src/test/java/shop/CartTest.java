package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeOptions;

class CartTest {
  private WebDriver driver;
  private Shop shop;

  @BeforeEach
  void open() {
    driver = new ChromeDriver(new ChromeOptions().addArguments("--headless"));
    driver.get(System.getenv().getOrDefault("BASE_URL", "http://127.0.0.1:3001"));
    shop = new Shop(driver);
  }

  @AfterEach
  void close() {
    driver.quit();
  }

  @Test
  void removesAProduct() {
    shop.add("Canvas tote");
    shop.openCart();
    shop.remove("tote");
    assertTrue(shop.emptyMessage().contains("Your cart is empty"));
  }

  @Test
  void addsDeliveryToTheTotal() {
    shop.add("Enamel mug");
    shop.openCart();
    assertEquals("$16.90", shop.total());
  }
}
