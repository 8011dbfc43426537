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

/** What every transform is told. A transform changes only a fresh {@link #copy} of its settings. */
public abstract class Settings implements Serializable, Cloneable {
  /** The namespace of every metric. */
  public static final String METRICS = "io.qwp.beam.QwpIO";

  private static final long serialVersionUID = 1L;

  public @Nullable QwpConfig url;

  /** Keys of the connect string that are given apart from it. */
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
   * Takes {@code QDB_CLIENT_CONF} if there is no URL. Call it while the pipeline is built, so that
   * the workers get the address.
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

  /** A connect string prints without its secrets. */
  public void display(DisplayData.Builder display) {
    display
        .addIfNotNull(DisplayData.item("url", Objects.toString(url, null)))
        .addIfNotNull(DisplayData.item("table", table))
        .addIfNotNull(DisplayData.item("timestampColumn", timestampColumn))
        .addIfNotDefault(
            DisplayData.item("lossyValues", new TreeSet<>(lossyValues).toString()), "[]");
  }
}
