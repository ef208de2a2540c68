package shop;

import java.util.HashMap;
import java.util.Map;

public class Cart {
  private final Map<String, Integer> lines = new HashMap<>();

  public int add(String sku, int quantity) {
    if (quantity <= 0) throw new IllegalArgumentException("the quantity must be positive");
    lines.put(sku, (lines.containsKey(sku) ? lines.get(sku) : 0) + quantity);
    return lines.get(sku);
  }

  public boolean remove(String sku) { return lines.remove(sku) != null; }

  public String confirmation(Customer customer) {
    return lines.isEmpty() ? "Your cart is empty" : "Your order is on its way to " + customer.getName();
  }
}
