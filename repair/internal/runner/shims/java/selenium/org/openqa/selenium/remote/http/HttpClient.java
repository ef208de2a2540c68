package org.openqa.selenium.remote.http;

/** An outline of Selenium's interface, for the compiler. */
public interface HttpClient {
  /** Makes clients. */
  interface Factory {
    static Factory create(String name) {
      throw new UnsupportedOperationException();
    }

    HttpClient createClient(ClientConfig config);
  }
}
