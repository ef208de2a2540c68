package shop;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CartTest {
  static int attempts;

  @Test
  void opens() {}

  @Test
  void addsAProduct() {
    throw new IllegalStateException("no element #add");
  }

  @Test
  void settles() {
    Assertions.assertEquals(1, attempts++);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tea"})
  void shows(String product) {
    Assertions.assertEquals("coffee", product);
  }
}
