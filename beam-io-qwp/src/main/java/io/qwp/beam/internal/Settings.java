package io.qwp.beam.internal;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.table.write.LossyKind;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.jspecify.annotations.Nullable;

/**
 * The settings that all transforms have. A transform never modifies its own settings: each {@code
 * with} method modifies a {@link #copy}.
 */
public abstract class Settings implements Serializable, Cloneable {
  /** The namespace of every metric. */
  public static final String METRICS = "io.qwp.beam.QwpIO";

  private static final long serialVersionUID = 1L;

  public @Nullable QwpConfig url;

  /** Login settings that were given separately, and that override those in the connect string. */
  public Map<String, String> credentials = Map.of();

  public @Nullable String table;
  public @Nullable String timestampColumn;
  public Set<LossyKind> lossyValues = Set.of();

  public Settings copy() {
    try {
      return (Settings) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * Returns the connection settings, from {@code QDB_CLIENT_CONF} if no URL was given. Call it
   * while the pipeline is built, so that the address is serialized and reaches the workers.
   */
  public QwpConfig connection() {
    if (url == null) {
      try {
        url = checked(QwpConfig.fromEnv());
      } catch (QwpConfigException e) {
        throw new IllegalArgumentException(
            "Name the server with withUrl() (url): " + e.getMessage(), e);
      }
    }
    return url.with(credentials);
  }

  public static QwpConfig checked(QwpConfig config) {
    if (config.scheme() == Scheme.UDP) {
      throw new IllegalArgumentException(
          "udp:: neither confirms writes nor runs queries. Use ws:: or wss::.");
    }
    return config;
  }

  /** Adds the settings to the display data. The connect string is shown without its secrets. */
  public void display(DisplayData.Builder display) {
    display
        .addIfNotNull(DisplayData.item("url", Objects.toString(url, null)))
        .addIfNotNull(DisplayData.item("table", table))
        .addIfNotNull(DisplayData.item("timestampColumn", timestampColumn))
        .addIfNotDefault(
            DisplayData.item("lossyValues", new TreeSet<>(lossyValues).toString()), "[]");
  }
}
