package io.qwp.beam.internal.read;

import io.qwp.beam.internal.types.ElementRows;
import io.qwp.beam.internal.types.QueryValues;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.query.AppliedWrites;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/** Runs a query for each element. Its rows take the element's timestamp and window. */
final class QueryFn<InputT, OutputT> extends ScanFn<InputT, OutputT> {
  private static final long serialVersionUID = 1L;

  private final SerializableFunction<InputT, List<?>> parameters;
  private final SerializableFunction<Row, OutputT> fromRow;
  private transient boolean seesEarlierWrites;

  QueryFn(
      ReadSettings settings,
      Schema schema,
      SerializableFunction<InputT, List<?>> parameters,
      SerializableFunction<Row, OutputT> fromRow) {
    super(settings, schema);
    this.parameters = parameters;
    this.fromRow = fromRow;
  }

  /** Binds the fields of an element that has a schema, and otherwise the element itself. */
  static <T> SerializableFunction<T, List<?>> defaultParameters(PCollection<T> input) {
    ElementRows<T> rows = ElementRows.of(input);
    if (rows == null) {
      return Collections::singletonList;
    }
    SerializableFunction<T, Row> toRow = rows.toRow();
    return element -> {
      Row row = toRow.apply(element);
      return IntStream.range(0, row.getFieldCount()).mapToObj(i -> QueryValues.of(row, i)).toList();
    };
  }

  @StartBundle
  public void startBundle() {
    seesEarlierWrites = false;
  }

  @ProcessElement
  public void query(ProcessContext context) {
    List<Object> binds = new ArrayList<>(parameters.apply(context.element()));
    binds.replaceAll(
        value ->
            value instanceof org.joda.time.ReadableInstant time
                ? Instant.ofEpochMilli(time.getMillis())
                : value);
    ScanSession session = session(binds);
    Scan scan = session.scan().over(session.scan().relation().withBinds(binds));
    if (!seesEarlierWrites) {
      AppliedWrites.await(session.client(), scan.relation());
      seesEarlierWrites = true;
    }
    try (RangeCursor cursor = session.open(scan, TimeRange.ALL)) {
      while (!cursor.isFinished()) {
        session
            .read(cursor.poll(), Long.MAX_VALUE)
            .rows()
            .forEach(row -> context.output(fromRow.apply(row)));
      }
    }
  }
}
