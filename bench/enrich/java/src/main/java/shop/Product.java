package shop;

public class Product {
  private final String sku, name, blurb;
  private final int price;

  public Product(String sku, String name, String blurb, int price) {
    if (price < 0) throw new IllegalArgumentException("a price cannot be negative");
    this.sku = sku;
    this.name = name;
    this.blurb = blurb;
    this.price = price;
  }

  public String getSku() { return sku; }
  public String getName() { return name; }
  public String getBlurb() { return blurb; }
  public int getPrice() { return price; }

  public boolean matches(String query) {
    return name.toLowerCase().contains(query.trim().toLowerCase());
  }
}
