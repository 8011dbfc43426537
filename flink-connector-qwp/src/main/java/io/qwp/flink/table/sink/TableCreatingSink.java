package io.qwp.flink.table.sink;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.flink.sink.QwpSink;
import io.qwp.flink.table.sink.StagedWrite.Purpose;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.StagedTable;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsStaging;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * The sink of {@code CREATE TABLE AS} or {@code REPLACE TABLE AS} in the catalog. The database does
 * not change until the statement has passed all of planning, and a table that is replaced stays
 * until the job has succeeded.
 */
@Internal
public final class TableCreatingSink implements DynamicTableSink, SupportsStaging {
  private final QwpDynamicTableSink sink;
  private final TableCreation table;
  private boolean createsAtStart;
  private @Nullable StagedWrite staged;

  /**
   * Creates a sink that creates no table until one of the methods below is called. That is enough
   * for {@code EXPLAIN}.
   */
  public TableCreatingSink(DynamicTableSink connectorSink, TableCreation table) {
    this.sink = (QwpDynamicTableSink) connectorSink;
    this.table = table;
  }

  /**
   * Creates the table just before the job is submitted, so that rows are visible as they are
   * committed.
   */
  public void createAtStart() {
    createsAtStart = true;
  }

  public void replaceAtEnd() {
    staged = sink.stage(Purpose.REPLACE, table);
  }

  @Override
  public StagedTable applyStaging(StagingContext context) {
    staged =
        sink.stage(
            switch (context.getStagingPurpose()) {
              case CREATE_TABLE_AS -> Purpose.CREATE;
              case CREATE_TABLE_AS_IF_NOT_EXISTS -> Purpose.CREATE_IF_ABSENT;
              case REPLACE_TABLE_AS, CREATE_OR_REPLACE_TABLE_AS -> Purpose.REPLACE;
            },
            table);
    return new CleanUp(staged);
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return sink.getChangelogMode(requested);
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    if (staged != null) {
      return sink.provider(sink.stagedSink(staged, context));
    }
    QwpSink<RowData> direct = sink.directSink(context);
    if (createsAtStart) {
      direct.onTopology(written -> create());
    }
    return sink.provider(direct);
  }

  @Override
  public DynamicTableSink copy() {
    TableCreatingSink copy = new TableCreatingSink(sink.copy(), table);
    copy.createsAtStart = createsAtStart;
    copy.staged = staged;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return sink.asSummaryString();
  }

  private void create() {
    try (QwpQueryClient client = ScanClients.create(sink.connection())) {
      table.createAs(client, table.definition().name());
    }
  }

  /**
   * Handles only the abort. The job's own {@link StagingTopology} begins and commits, because Flink
   * calls {@link #commit} after it has reported success, when a failure could no longer be
   * reported.
   */
  private record CleanUp(StagedWrite write) implements StagedTable {
    @Override
    public void begin() {}

    @Override
    public void commit() {}

    @Override
    public void abort() {
      write.tryToAbort();
    }
  }
}
