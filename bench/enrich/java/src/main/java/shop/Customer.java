package shop;

public class Customer {
  private final String name;
  private String email, address;

  public Customer(String name) { this.name = name; }

  public String getName() { return name; }
  public String getEmail() { return email; }
  public void setAddress(String address) { this.address = address; }

  public void setEmail(String email) {
    if (!email.contains("@")) throw new IllegalArgumentException("this is no e-mail address");
    this.email = email;
  }

  public String label() {
    if (address == null || address.isEmpty()) throw new IllegalStateException("there is no address");
    return name + ", " + address;
  }
}
