package io.qwp.flink.table;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.RowLevelModificationScanContext;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsRowLevelDelete;
import org.apache.flink.table.connector.sink.abilities.SupportsTruncate;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a source or a sink that could not be created, and throws the failure at the
 * planner's first call. If the factory itself threw, Flink would print every option, including any
 * secret inside the URL or under a misspelt key.
 */
@Internal
public record RefusedTable(ObjectIdentifier table, RuntimeException cause)
    implements ScanTableSource,
        DynamicTableSink,
        SupportsWritingMetadata,
        SupportsOverwrite,
        SupportsTruncate,
        SupportsRowLevelDelete {

  @Override
  public ChangelogMode getChangelogMode() {
    throw refusal();
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    throw refusal();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    throw refusal();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
    throw refusal();
  }

  @Override
  public Map<String, DataType> listWritableMetadata() {
    throw refusal();
  }

  @Override
  public void applyWritableMetadata(List<String> keys, DataType consumed) {
    throw refusal();
  }

  @Override
  public void applyOverwrite(boolean overwrite) {
    throw refusal();
  }

  @Override
  public void executeTruncation() {
    throw refusal();
  }

  @Override
  public RowLevelDeleteInfo applyRowLevelDelete(@Nullable RowLevelModificationScanContext context) {
    throw refusal();
  }

  @Override
  public RefusedTable copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "QWP";
  }

  private ValidationException refusal() {
    return new ValidationException(
        "Unable to use table '%s': %s".formatted(table.asSummaryString(), cause.getMessage()),
        cause);
  }
}
