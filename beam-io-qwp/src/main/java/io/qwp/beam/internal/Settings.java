package io.qwp.beam.internal;

import io.qwp.client.config.QwpConfig;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** What every transform is told. A transform changes only a fresh {@link #copy} of its settings. */
public abstract class Settings implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  public @Nullable QwpConfig url;

  /** Keys of the connect string that are given apart from it. */
  public Map<String, String> credentials = Map.of();

  public @Nullable String table;
  public @Nullable String timestampColumn;
  public boolean lossyValues;

  public Settings copy() {
    try {
      return (Settings) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  public QwpConfig connection() {
    if (url == null) {
      throw new IllegalArgumentException(
          "Name the server with withUrl(), as in ws::addr=localhost:9000;");
    }
    return url.with(credentials);
  }

  /** A connect string prints without its secrets. */
  public void display(DisplayData.Builder display) {
    display
        .addIfNotNull(DisplayData.item("url", Objects.toString(url, null)))
        .addIfNotNull(DisplayData.item("table", table))
        .addIfNotNull(DisplayData.item("timestampColumn", timestampColumn))
        .addIfNotDefault(DisplayData.item("lossyValues", lossyValues), false);
  }
}
