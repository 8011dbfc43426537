package io.qwp.beam.internal.read;

import io.qwp.beam.internal.Settings;
import io.qwp.beam.internal.TableLineage;
import io.qwp.beam.internal.types.RowAssembler;
import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.ScanCursors;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.Position;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.util.List;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Gauge;
import org.apache.beam.sdk.metrics.Lineage;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.schemas.Schema;

/** The connection of one reading DoFn, the scan that it runs, and its metrics. Not thread-safe. */
final class ScanSession implements ScanListener, AutoCloseable {
  private final Counter rowsRead = Metrics.counter(Settings.METRICS, "rowsRead");
  private final Counter resumes = Metrics.counter(Settings.METRICS, "resumes");
  private final Counter lateRows = Metrics.counter(Settings.METRICS, "lateRows");
  private final Gauge backlogRows = Metrics.gauge(Settings.METRICS, "backlogRows");

  private final QwpQueryClient client;
  private final Scan scan;
  private final TailSettings tail;
  private final RowReader reader;
  private long rowsAhead;

  ScanSession(ReadSettings settings, Schema schema, List<Object> binds) {
    client = settings.newClient();
    try {
      List<String> all = schema.getFieldNames();
      List<String> used = settings.fetchedFields(schema);
      ReadRequest.Resolved read =
          settings.resolve(
              client, RowAssembler.columnsFor(schema, settings.continuous ? all : used), binds);
      tail = read.tail();
      // An upsert read needs its key, whether or not a later step does.
      List<String> fetched = tail.isUpsert() ? all : used;
      Scan fields =
          settings.continuous
              ? read.scan().select(RowAssembler.columnsFor(schema, fetched))
              : read.scan();
      scan = RowAssembler.withEmptyMarkers(fields, schema, fetched);
      reader = new RowReader(scan, schema, fetched, settings.lossyValues);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
    if (settings.table != null) {
      TableLineage.add(Lineage.getSources(), settings.connection(), scan.relation().name());
    }
  }

  QwpQueryClient client() {
    return client;
  }

  Scan scan() {
    return scan;
  }

  TailSettings tail() {
    return tail;
  }

  ScanCursor open(Position position) {
    return ScanCursors.open(client, scan, tail, position, this);
  }

  /** How many unread rows a continuous read found at its last poll. */
  long rowsAhead() {
    return rowsAhead;
  }

  RangeCursor open(Scan of, TimeRange range) {
    return new RangeCursor(client, of, RangePosition.of(range), this);
  }

  /** Converts the rows whose timestamps are before {@code end}, and releases the steps. */
  RowChunk read(List<ScanStep> steps, long end) {
    RowChunk chunk = reader.read(steps, end);
    rowsRead.inc(chunk.rows().size());
    return chunk;
  }

  @Override
  public void onResume() {
    resumes.inc();
  }

  @Override
  public void onLateRows(long rows) {
    lateRows.inc(rows);
  }

  @Override
  public void onPoll(long ahead, boolean suspended) {
    rowsAhead = ahead;
    backlogRows.set(ahead);
  }

  @Override
  public void close() {
    client.close();
  }
}
