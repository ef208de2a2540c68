package org.openqa.selenium.remote.http;

/** An outline of Selenium's class, for the compiler. */
public abstract class ClientConfig {
  public abstract ClientConfig baseUri(java.net.URI address);
}
