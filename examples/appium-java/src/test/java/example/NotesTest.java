package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.appium.java_client.AppiumBy;
import io.appium.java_client.android.AndroidDriver;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.MutableCapabilities;

class NotesTest {
  private AndroidDriver driver;

  @BeforeEach
  void start() throws Exception {
    MutableCapabilities options = new MutableCapabilities();
    options.setCapability("appium:automationName", "Replay");
    driver = new AndroidDriver(URI.create("https://hub.example.invalid/wd/hub").toURL(), options);
  }

  @AfterEach
  void stop() {
    driver.quit();
  }

  @Test
  void pinsAndSorts() {
    NotesScreen notes = new NotesScreen(driver);
    driver.findElement(By.xpath("//*[@text='Holiday']")).click();
    driver.findElements(AppiumBy.className("android.widget.ImageButton")).get(1).click();
    assertEquals("Pinned Holiday", driver.findElement(By.id("status")).getText());
    notes.sort.click();
    assertEquals("Newest first", notes.status.getText());
  }
}
