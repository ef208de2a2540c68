import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Has Selenium start darn's proxy as its driver, and tells darn where each find comes from. */
public final class DarnAgent extends Logger {
  private static final String DRIVER = "webdriver.chrome.driver";
  private static final String PROXY = System.getenv("DARN_PROXY");

  // Selenium logs each command on the thread that sends it. A logger that nothing holds is forgotten.
  private static Logger commands;

  private DarnAgent() {
    super("org.openqa.selenium.remote.RemoteWebDriver", null);
  }

  /** Runs before the tests. */
  public static void premain(String options) {
    // WebDriverManager and many suites set this property themselves.
    Properties pinned =
        new Properties() {
          @Override
          public String getProperty(String key) {
            return DRIVER.equals(key) ? System.getenv("DARN_DRIVER_STUB") : super.getProperty(key);
          }

          @Override
          public String getProperty(String key, String otherwise) {
            boolean redirected = "webdriver.http.factory".equals(key) && System.getenv("DARN_APPIUM") != null;
            return redirected ? "darn" : super.getProperty(key, otherwise);
          }
        };
    pinned.putAll(System.getProperties());
    System.setProperties(pinned);
    if (PROXY != null) {
      commands = new DarnAgent();
      LogManager.getLogManager().addLogger(commands);
    }
  }

  // A level or a handler would be lost when the logging is reset, as Gradle does it.
  @Override
  public boolean isLoggable(Level level) {
    return true;
  }

  @Override
  public void log(LogRecord record) {
    String message = String.valueOf(record.getMessage());
    Object[] parameters = record.getParameters();
    String command = parameters != null && parameters.length > 0 ? "Executing: " + parameters[0] : message;
    if (!message.startsWith("Executing: ") || !command.startsWith("Executing: find")) {
      return;
    }
    StringJoiner sites = new StringJoiner(",", "{\"darn\":[", "]}");
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      if (frame.getFileName() != null && !name.matches("(java|jdk|io\\.appium|org\\.(openqa|junit|testng|apache))\\..*")) {
        String file = name.substring(0, name.lastIndexOf('.') + 1).replace('.', '/') + frame.getFileName();
        sites.add("{\"file\":\"" + file.replaceAll("[\"\\\\]", "") + "\",\"line\":" + frame.getLineNumber() + "}");
      }
    }
    try {
      HttpURLConnection connection = (HttpURLConnection) URI.create(PROXY + "/darn").toURL().openConnection(Proxy.NO_PROXY);
      connection.setDoOutput(true);
      try (OutputStream body = connection.getOutputStream()) {
        body.write(sites.toString().getBytes(StandardCharsets.UTF_8));
      }
      connection.getInputStream().readAllBytes();
    } catch (IOException gone) {
      // Without darn there is nobody to stop this run.
      Runtime.getRuntime().halt(1);
    }
  }
}
