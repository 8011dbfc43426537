package io.qwp.beam.internal;

import io.qwp.client.config.QwpConfig;
import java.util.List;
import org.apache.beam.sdk.metrics.Lineage;

/**
 * Reports a table to Beam's lineage as {@code questdb:`host:port`.table}, using the first endpoint.
 */
public final class TableLineage {
  private TableLineage() {}

  public static void add(Lineage lineage, QwpConfig connection, String table) {
    lineage.add("questdb", List.of(connection.endpoints().get(0).authority(), table));
  }
}
