package io.qwp.flink.common;

import io.qwp.client.config.QwpConfig;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.LineageDatasetFacet;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;

/**
 * Builds Flink's lineage vertices. A dataset is named after its table, in the namespace {@code
 * questdb://host:port} of the first endpoint.
 */
@Internal
public final class QwpLineage {
  private QwpLineage() {}

  public static LineageVertex sink(QwpConfig config, Collection<String> tables) {
    return new SinkVertex(tables.stream().map(table -> dataset(config, table)).toList());
  }

  public static SourceLineageVertex source(
      QwpConfig config, String table, Boundedness boundedness) {
    return new SourceVertex(List.of(dataset(config, table)), boundedness);
  }

  private static LineageDataset dataset(QwpConfig config, String table) {
    return new Dataset(table, "questdb://" + config.endpoints().get(0).authority(), Map.of());
  }

  private record Dataset(String name, String namespace, Map<String, LineageDatasetFacet> facets)
      implements LineageDataset {}

  private record SinkVertex(List<LineageDataset> datasets) implements LineageVertex {}

  private record SourceVertex(List<LineageDataset> datasets, Boundedness boundedness)
      implements SourceLineageVertex {}
}
