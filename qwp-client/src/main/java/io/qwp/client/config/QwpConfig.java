package io.qwp.client.config;

import static java.util.stream.Collectors.joining;

import io.qwp.client.error.QwpConfigException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A connect string, parsed and checked. It is immutable, and one instance can configure senders,
 * query clients and pools: each reads its own keys.
 *
 * <pre>{@code
 * QwpConfig config = QwpConfig.parse("ws::addr=localhost:9000;").with(Keys.AUTO_FLUSH_ROWS, 5000);
 * }</pre>
 *
 * <p>A credential can be a reference, {@code ${env:QWP_PASSWORD}} or {@code ${file:password}}. It
 * stays one, also in the serialized form, and each connect resolves it anew. {@link #toString()}
 * hides a literal secret; the serialized form holds it, unless it came {@linkplain #fromEnv() from
 * the environment}.
 *
 * <p>Reads parse the stored text, so keep the result rather than reading a key for each row.
 */
public final class QwpConfig implements Serializable {
  /** The environment variable that {@link #fromEnv()} reads, as QuestDB's own clients do. */
  public static final String ENV_VARIABLE = "QDB_CLIENT_CONF";

  private static final long serialVersionUID = 1L;

  /**
   * A placeholder for a secret that is read from that variable at each connect. It cannot be
   * written in a connect string.
   */
  private static final String IN_ENV_VARIABLE = "${env:" + ENV_VARIABLE + "}";

  private final Scheme scheme;
  private final Map<String, String> values;

  private QwpConfig(Scheme scheme, Map<String, String> values) {
    this.scheme = scheme;
    this.values = new LinkedHashMap<>(values);
  }

  /**
   * Reads {@code ws::addr=host:9000;key=value;} or {@code ws://host:9000;key=value;}.
   *
   * @throws QwpConfigException if the syntax, a value or a combination of keys is invalid
   */
  public static QwpConfig parse(String connectString) {
    return builder(connectString).build();
  }

  /**
   * Starts a builder from a connect string. Each value is validated now, and the combination of
   * keys when the builder builds.
   */
  public static Builder builder(String connectString) {
    ConnectString parsed = ConnectString.parse(connectString);
    Builder builder = new Builder(parsed.scheme(), Map.of());
    parsed.values().forEach(builder::set);
    return builder;
  }

  /**
   * Reads the connect string in {@value #ENV_VARIABLE}. Its secrets are not copied into the result.
   * Each connect reads them from the variable, so a process that receives the serialized
   * configuration needs the variable too.
   *
   * @throws QwpConfigException if the variable is unset or invalid
   */
  public static QwpConfig fromEnv() {
    return builderOrEnv(null).build();
  }

  /** Starts a builder from the connect string, or from {@value #ENV_VARIABLE} if that is null. */
  public static Builder builderOrEnv(@Nullable String connectString) {
    if (connectString != null) {
      return builder(connectString);
    }
    Builder builder = readEnv("there is no connect string");
    builder.values.replaceAll(
        (name, text) ->
            KeyLookup.require(name).isSecret() && !isReference(text) ? IN_ENV_VARIABLE : text);
    return builder;
  }

  /**
   * Returns whether a credential is a reference such as {@code ${env:QWP_PASSWORD}}, and so is safe
   * to show or store.
   */
  public static boolean isReference(String credential) {
    return SecretReference.parse(credential).isPresent();
  }

  private static Builder readEnv(String need) {
    String text = System.getenv(ENV_VARIABLE);
    if (text == null || text.isBlank()) {
      throw new QwpConfigException(
          "%s, and the environment variable %s is not set in this process; it takes one such as ws::addr=localhost:9000;"
              .formatted(need, ENV_VARIABLE));
    }
    try {
      return builder(text);
    } catch (QwpConfigException e) {
      throw new QwpConfigException(ENV_VARIABLE + " is not valid: " + e.getMessage(), e);
    }
  }

  /** Returns a builder that starts with this configuration's scheme and keys. */
  public Builder toBuilder() {
    return new Builder(scheme, values);
  }

  /** Returns a copy in which the key has this value. */
  public <T> QwpConfig with(ConfigKey<T> key, T value) {
    return toBuilder().set(key, value).build();
  }

  /**
   * Returns a copy in which the key has this value, given as a connect string would spell it but
   * without escapes.
   */
  public QwpConfig with(String key, String value) {
    return toBuilder().set(key, value).build();
  }

  /**
   * Returns a copy with several keys set from text. Use it for keys that are valid only together,
   * such as a user name and a password.
   */
  public QwpConfig with(Map<String, String> settings) {
    Builder builder = toBuilder();
    settings.forEach(builder::set);
    return builder.build();
  }

  /** Returns the transport that the connect string chose before its {@code ::}. */
  public Scheme scheme() {
    return scheme;
  }

  /** Returns the entries of {@code addr}, in order. There is at least one. */
  public List<Endpoint> endpoints() {
    return Addresses.parse(scheme, get(Keys.ADDR));
  }

  /**
   * Returns the key's value, or its default if it is not set. A default may depend on other keys.
   *
   * @throws QwpConfigException if the key is unset and has no default; see {@link #find}
   */
  public <T> T get(ConfigKey<T> key) {
    return find(key).orElseThrow(() -> new QwpConfigException(key + " is not set"));
  }

  /** Returns the key's value or its default, or nothing if it is unset and has no default. */
  public <T> Optional<T> find(ConfigKey<T> key) {
    return explicit(key).or(() -> Optional.ofNullable(key.defaultFor(this)));
  }

  /**
   * Returns the current value of a credential. Unlike {@link #get}, it resolves a reference to a
   * variable or a file.
   *
   * @throws QwpConfigException if the key is unset, or its reference cannot be resolved
   */
  public String resolve(ConfigKey<String> key) {
    String text = get(key);
    if (text.equals(IN_ENV_VARIABLE)) {
      return resolveInEnv(key);
    }
    return SecretReference.parse(text)
        .map(reference -> key.checkLiteral(reference.resolve(key)))
        .orElse(text);
  }

  private String resolveInEnv(ConfigKey<String> key) {
    QwpConfig env =
        new QwpConfig(scheme, readEnv("the " + key + " is to come from the environment").values);
    if (!env.isSet(key) || !env.isSet(Keys.ADDR) || !env.endpoints().containsAll(endpoints())) {
      throw new QwpConfigException(
          "%s has no %s for %s in this process; give every process the same value"
              .formatted(ENV_VARIABLE, key, display(Keys.ADDR)));
    }
    return env.resolve(key);
  }

  /** Returns whether the connect string or a builder set this key explicitly. */
  public boolean isSet(ConfigKey<?> key) {
    return values.containsKey(key.name());
  }

  /** Returns the keys that were set explicitly, in the order in which they were given. */
  public List<ConfigKey<?>> setKeys() {
    return values.keySet().stream().<ConfigKey<?>>map(KeyLookup::require).toList();
  }

  <T> Optional<T> explicit(ConfigKey<T> key) {
    return Optional.ofNullable(values.get(key.name())).map(key::read);
  }

  /**
   * The default of auto_flush_bytes only limits the size of frames, so it does not count as a
   * trigger.
   */
  boolean hasFlushTrigger() {
    return get(Keys.AUTO_FLUSH_ROWS) > 0
        || get(Keys.AUTO_FLUSH_INTERVAL) > 0
        || find(Keys.AUTO_FLUSH_BYTES).orElse(0L) > 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof QwpConfig that && scheme == that.scheme && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return 31 * scheme.name().hashCode() + values.hashCode();
  }

  /** Returns the connect string without its secrets and URL parameters. */
  @Override
  public String toString() {
    return setKeys().stream()
        .map(key -> key + "=" + display(key) + ";")
        .collect(joining("", scheme + "::", ""));
  }

  private String display(ConfigKey<?> key) {
    if (key == Keys.ADDR) {
      return endpoints().stream().map(Endpoint::toString).collect(joining(","));
    }
    String text = values.getOrDefault(key.name(), "");
    return key.isSecret() && !isReference(text) ? "***" : text.replace(";", ";;");
  }

  /** Overrides keys. Each value is checked as it is set, and combinations by {@link #build()}. */
  public static final class Builder {
    private final Scheme scheme;
    private final Map<String, String> values;

    private Builder(Scheme scheme, Map<String, String> values) {
      this.scheme = scheme;
      this.values = new LinkedHashMap<>(values);
    }

    /**
     * Sets a key, replacing any earlier value. Text needs no escaping here.
     *
     * @throws QwpConfigException if the key does not take this value
     */
    public <T> Builder set(ConfigKey<T> key, T value) {
      boolean unsafe = key == Keys.TLS_VERIFY && value.equals(false);
      return set(key.name(), unsafe ? "unsafe_off" : ValueType.format(value));
    }

    /** Sets a key from text, which is taken as it is: a semicolon needs no escape here. */
    public Builder set(String name, String value) {
      ConfigKey<?> key = KeyLookup.require(name);
      if (!key.appliesTo(scheme)) {
        throw new QwpConfigException(
            scheme == Scheme.UDP
                ? key + " is not supported with udp::; it needs ws:: or wss::"
                : "unknown configuration key: " + key + " (it applies only to udp::)");
      }
      String text = key.check(value);
      if (key == Keys.ADDR) {
        Addresses.parse(scheme, text);
      }
      values.put(key.name(), text);
      return this;
    }

    /** Resets a key to its default. */
    public Builder unset(ConfigKey<?> key) {
      values.remove(key.name());
      return this;
    }

    /**
     * Checks the keys against each other, and returns the configuration.
     *
     * @throws QwpConfigException if a required key is missing, or two keys contradict each other
     */
    public QwpConfig build() {
      QwpConfig config = new QwpConfig(scheme, values);
      Combinations.check(config);
      return config;
    }
  }
}
