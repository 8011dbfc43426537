package io.qwp.client.transport;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The answer to a login or an upgrade.
 *
 * @param body the start of the body
 */
record HttpReply(int status, HttpHeaders headers, String body) {
  Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name)).map(String::strip);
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

  /** Headers may hold session cookies. */
  @Override
  public String toString() {
    return "HTTP " + status;
  }
}
