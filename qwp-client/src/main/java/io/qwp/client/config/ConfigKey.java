package io.qwp.client.config;

import io.qwp.client.error.QwpConfigException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A key of the connect string, with its type and default. All of them are in {@link Keys}.
 *
 * @param <T> the type of the key's value
 */
public final class ConfigKey<T> {
  /** The transports to which a key applies. */
  enum Scope {
    WEB_SOCKET,
    UDP,
    ALL
  }

  /**
   * Values that an error message may quote. They are too simple to be a secret that a missing
   * semicolon joined to the previous value.
   */
  private static final Pattern QUOTABLE = Pattern.compile("[\\w.,+ -]{1,24}");

  private static final Pattern SWALLOWED_SECRET =
      Pattern.compile("(pass|password|passwd|pwd|token)\\s*=", Pattern.CASE_INSENSITIVE);

  /** Detects a second setting after a space or a comma, where the user meant a semicolon. */
  private static final Pattern SWALLOWED_SETTING = Pattern.compile("[\\s,][\\w.-]++\\s*+=");

  private final String name;
  private final Scope scope;
  private final ValueType<T> type;
  private final Function<QwpConfig, @Nullable T> fallback;

  ConfigKey(
      String name, Scope scope, ValueType<T> type, Function<QwpConfig, @Nullable T> fallback) {
    this.name = name;
    this.scope = scope;
    this.type = type;
    this.fallback = fallback;
  }

  /** Returns the key's name in a connect string. */
  public String name() {
    return name;
  }

  /** Returns whether the value is a secret, which never appears in logs or messages. */
  public boolean isSecret() {
    return name.endsWith("password") || name.equals("token");
  }

  /** Whether the value may be a reference such as {@code ${env:QWP_PASSWORD}}. */
  boolean isCredential() {
    return isSecret() || name.equals("username");
  }

  @Override
  public String toString() {
    return name;
  }

  /** Returns a view of this key that converts its value and its default to another type. */
  <V> ConfigKey<V> as(Function<T, V> view) {
    Function<@Nullable T, @Nullable V> orNull = value -> value == null ? null : view.apply(value);
    return new ConfigKey<>(
        name,
        scope,
        new ValueType<>(type.expected(), text -> orNull.apply(type.reader().apply(text))),
        config -> orNull.apply(fallback.apply(config)));
  }

  boolean appliesTo(Scheme scheme) {
    return scope == Scope.ALL || (scope == Scope.UDP) == (scheme == Scheme.UDP);
  }

  @Nullable T defaultFor(QwpConfig config) {
    return fallback.apply(config);
  }

  /** Validates a value as the user typed it, and returns the text to store. */
  String check(String typed) {
    Optional<SecretReference> reference = SecretReference.parse(typed);
    if (isCredential() && reference.isPresent()) {
      reference.get().check(this);
      return reference.get().toString();
    }
    if (!name.endsWith("password") && SecretReference.occursIn(typed)) {
      throw new QwpConfigException(
          "the value of %s holds a reference; one can only be the whole value of username, password, token or tls_roots_password, and each setting ends with ';'"
              .formatted(name));
    }
    return checkLiteral(typed);
  }

  /** Validates a value without treating it as a secret reference. */
  String checkLiteral(String typed) {
    // A space can be part of a password.
    String text = name.endsWith("password") ? typed : typed.strip();
    if (text.isEmpty()) {
      throw new QwpConfigException(name + " has no value; give one or leave the key out");
    }
    if (text.chars().anyMatch(Character::isISOControl)) {
      throw new QwpConfigException(
          name + " holds a line break or another control character; end each setting with ';'");
    }
    if (!isSecret() && SWALLOWED_SECRET.matcher(text).find()) {
      throw new QwpConfigException(
          "the value of " + name + " runs on into a password or token; end each setting with ';'");
    }
    if (!isSecret() && SWALLOWED_SETTING.matcher(text).find()) {
      throw new QwpConfigException(
          "the value of " + name + " runs on into another setting; end each setting with one ';'");
    }
    read(text);
    return text;
  }

  T read(String text) {
    T value = type.reader().apply(text);
    if (value != null) {
      return value;
    }
    String message = name + " must be " + type.expected();
    if (!isSecret() && QUOTABLE.matcher(text).matches()) {
      message += ", but is '" + text + "'";
    } else if (text.contains("=") || text.contains(";")) {
      message += "; end each setting with one ';' (';;' is a semicolon inside a value)";
    }
    throw new QwpConfigException(message);
  }
}
