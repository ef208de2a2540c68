import java.net.URI;
import org.openqa.selenium.remote.http.ClientConfig;
import org.openqa.selenium.remote.http.HttpClient;
import org.openqa.selenium.remote.http.HttpClientName;

/**
 * Sends every Appium session through darn's proxy, whatever server it names. It is compiled against the outlines in
 * selenium/, and runs with the suite's own Selenium.
 */
@HttpClientName("darn")
public final class DarnClients implements HttpClient.Factory {
  @Override
  public HttpClient createClient(ClientConfig config) {
    ClientConfig redirected = config.baseUri(URI.create(System.getenv("DARN_APPIUM")));
    return HttpClient.Factory.create("jdk-http-client").createClient(redirected);
  }
}
