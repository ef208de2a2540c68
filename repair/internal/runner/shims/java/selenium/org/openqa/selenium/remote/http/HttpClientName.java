package org.openqa.selenium.remote.http;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** An outline of Selenium's annotation, for the compiler. */
@Retention(RetentionPolicy.RUNTIME)
public @interface HttpClientName {
  String value();
}
