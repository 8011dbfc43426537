package io.qwp.client.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectFailedException.Reason;
import io.qwp.client.error.QwpConfigException;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the {@code Authorization} header comes from. */
final class Credentials {
  private final QwpConfig config;
  private final @Nullable Supplier<String> supplier;
  private volatile boolean hasResolved;

  Credentials(QwpConfig config, @Nullable Supplier<String> supplier) {
    this.config = config;
    this.supplier = supplier;
    boolean fixed = config.isSet(Keys.USERNAME) || config.isSet(Keys.TOKEN);
    if (fixed && supplier != null) {
      throw new QwpConfigException(
          "an authorization supplier replaces username, password and token; remove one or the other");
    }
    if (config.get(Keys.SESSION_LOGIN) && !fixed && supplier == null) {
      throw new QwpConfigException("session_login needs username and password, or token");
    }
  }

  /** The header's value for one attempt. */
  Optional<String> authorization() {
    if (supplier != null) {
      return Optional.of(ask(supplier));
    }
    try {
      Optional<String> value = resolve();
      hasResolved = true;
      return value;
    } catch (QwpConfigException e) {
      if (!hasResolved) {
        throw e;
      }
      // A file that is being rotated can be missing or empty for a moment.
      throw new ConnectFailedException(
          Reason.REFUSED_BY_CLIENT, true, String.valueOf(e.getMessage()), e);
    }
  }

  private Optional<String> resolve() {
    if (config.isSet(Keys.USERNAME)) {
      String pair = config.resolve(Keys.USERNAME) + ":" + config.resolve(Keys.PASSWORD);
      return Optional.of("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }
    return config.find(Keys.TOKEN).map(token -> "Bearer " + config.resolve(Keys.TOKEN));
  }

  /** Advice for the error message, if the server refuses these credentials. */
  String advice() {
    if (supplier != null) {
      return "Check the value that the authorization supplier returns";
    }
    if (config.isSet(Keys.TOKEN)) {
      return "Check the token and its permissions";
    }
    if (!config.isSet(Keys.PASSWORD)) {
      return "Set username and password, or token";
    }
    String password = config.get(Keys.PASSWORD);
    if (password.startsWith("$") && !QwpConfig.isReference(password)) {
      return "Check username, password and the user's permissions; a reference is written"
          + " ${env:QWP_NAME} or ${file:NAME}, and anything else is sent as it is";
    }
    return "Check username, password and the user's permissions"
        + (password.strip().equals(password) ? "" : "; spaces around a password are part of it");
  }

  private static String ask(Supplier<String> supplier) {
    String value;
    try {
      value = supplier.get();
    } catch (RuntimeException e) {
      // The failure is retryable, because an identity provider can be down temporarily.
      throw new ConnectFailedException(
          Reason.REFUSED_BY_CLIENT, true, "the authorization supplier failed", e);
    }
    if (value == null || !value.strip().matches("[ -~]+")) {
      throw new QwpConfigException(
          "the authorization supplier must return one line of ASCII, such as 'Bearer ...'");
    }
    return value.strip();
  }
}
