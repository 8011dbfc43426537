package io.qwp.client.internal.values;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts between dotted IPv4 text and an {@code int} whose top byte is the first octet. */
public final class Ipv4 {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|[01]?\\d?\\d)";
  private static final Pattern DOTTED =
      Pattern.compile(String.join("\\.", OCTET, OCTET, OCTET, OCTET));

  private Ipv4() {}

  /** Throws {@link IllegalArgumentException} unless the text is four decimal octets. */
  public static int parse(CharSequence text) {
    Matcher octets = DOTTED.matcher(text.toString().strip());
    if (!octets.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not an IPv4 address: expected four numbers to 255, such as 10.0.0.1");
    }
    int address = 0;
    for (int i = 1; i <= 4; i++) {
      address = address << 8 | Integer.parseInt(octets.group(i));
    }
    return address;
  }

  public static String format(int address) {
    return (address >>> 24)
        + "."
        + (address >>> 16 & 0xFF)
        + "."
        + (address >>> 8 & 0xFF)
        + "."
        + (address & 0xFF);
  }
}
