package io.qwp.client.transport;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The answer to a login or an upgrade.
 *
 * @param headers the values of each header, in a map that ignores the case of names
 * @param body the start of the body
 */
record HttpReply(int status, Map<String, List<String>> headers, String body) {
  List<String> headers(String name) {
    return headers.getOrDefault(name, List.of());
  }

  Optional<String> header(String name) {
    return headers(name).stream().findFirst();
  }

  boolean hasHeader(String name, String value) {
    return header(name).filter(value::equalsIgnoreCase).isPresent();
  }

  /** Empty if the header is missing, or is not a positive number. */
  OptionalLong positiveHeader(String name) {
    return header(name).filter(value -> value.matches("0*[1-9][0-9]{0,17}")).stream()
        .mapToLong(Long::parseLong)
        .findFirst();
  }

  /** Leaves out the headers, which may hold session cookies. */
  @Override
  public String toString() {
    return "HTTP " + status;
  }
}
