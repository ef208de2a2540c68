package example;

import io.appium.java_client.AppiumDriver;
import io.appium.java_client.pagefactory.AndroidFindBy;
import io.appium.java_client.pagefactory.AppiumFieldDecorator;
import io.appium.java_client.pagefactory.iOSXCUITFindBy;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.support.PageFactory;

class NotesScreen {
  @AndroidFindBy(id = "action_sort")
  @iOSXCUITFindBy(accessibility = "sort")
  WebElement sort;

  @AndroidFindBy(id = "status")
  WebElement status;

  NotesScreen(AppiumDriver driver) {
    PageFactory.initElements(new AppiumFieldDecorator(driver), this);
  }
}
