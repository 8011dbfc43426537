package io.qwp.beam;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.Settings;
import io.qwp.beam.internal.lookup.LookupFn;
import io.qwp.beam.internal.lookup.LookupSettings;
import io.qwp.client.table.schema.internal.NameList;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/**
 * Joins each element with the newest row that has the element's key and is not later than the
 * element's time. A typical use is to find the quote that was current when a trade was made. Times
 * are compared to the nanosecond, and the pipeline keeps no history. Create one with {@link
 * QwpIO#lookUpAsOf()}.
 *
 * <p>An output row has the element's fields, timestamp and window. One more field holds the
 * matching row, or null if there is no match.
 */
public final class AsOfLookup<T>
    extends QwpTransform<PCollection<? extends T>, PCollection<Row>, AsOfLookup<T>> {
  private static final long serialVersionUID = 1L;

  private final LookupSettings settings;

  AsOfLookup(LookupSettings settings) {
    super(settings);
    this.settings = settings;
  }

  /** Sets the table or materialized view to search, which must have a designated timestamp. */
  public AsOfLookup<T> from(String table) {
    return set(next -> next.table = QwpIO.tableName(table));
  }

  /**
   * Sets the key columns. A row matches only if each of them equals the element's field of the same
   * name. Without key columns, any row can match.
   */
  public AsOfLookup<T> withKeyColumns(String... columns) {
    return set(next -> next.keyColumns = NameList.parseEach(columns));
  }

  /**
   * Names the element's field for each key column, in the same order. Use it when the fields and
   * the columns have different names.
   */
  public AsOfLookup<T> withKeyFields(String... fields) {
    return set(next -> next.keyFields = NameList.parseEach(fields));
  }

  /**
   * Names the field that holds the time to look up. The default is the element's only time field,
   * or its event time if it has no such field.
   */
  public AsOfLookup<T> withTimeField(String field) {
    return set(next -> next.timeField = NameList.parseOne(field));
  }

  /** Selects the columns of the matching row. By default it has all columns. */
  public AsOfLookup<T> withColumns(String... columns) {
    return set(next -> next.columns = NameList.parseEach(columns));
  }

  /**
   * Selects the columns of the matching row and their types. With a schema, the pipeline can be
   * built without a connection to the server.
   */
  public AsOfLookup<T> withSchema(Schema schema) {
    return set(next -> next.schema = requireNonNull(schema));
  }

  /**
   * Lets only rows that meet this SQL condition match. Conditions from several calls must all hold.
   * The server runs the text as it is, so never build it from untrusted input.
   */
  public AsOfLookup<T> withFilter(String condition) {
    return set(next -> next.filters = QwpIO.append(next.filters, List.of(QwpIO.sql(condition))));
  }

  /** Sets how much older than the element a matching row may be. By default there is no limit. */
  public AsOfLookup<T> withTolerance(Duration tolerance) {
    return set(next -> next.tolerance = notNegative(tolerance));
  }

  /**
   * Sets how long an element waits for the table to receive a row that is later than the element's
   * time. Waiting makes a replay find the same match. The default is five seconds.
   */
  public AsOfLookup<T> withMaxWait(Duration maxWait) {
    return set(next -> next.maxWait = notNegative(maxWait));
  }

  /** Names the output field that holds the matching row. The default is {@code match}. */
  public AsOfLookup<T> withOutputField(String field) {
    return set(next -> next.outputField = NameList.parseOne(field));
  }

  @Override
  public PCollection<Row> expand(PCollection<? extends T> input) {
    return LookupFn.expand(input, settings);
  }

  @Override
  AsOfLookup<T> with(Settings changed) {
    return new AsOfLookup<>((LookupSettings) changed);
  }

  private AsOfLookup<T> set(Consumer<LookupSettings> change) {
    return with(changed(settings, change));
  }

  private static Duration notNegative(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("A duration cannot be negative, but is " + duration + ".");
    }
    return duration;
  }
}
