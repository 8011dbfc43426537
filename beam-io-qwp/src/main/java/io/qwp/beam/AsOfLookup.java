package io.qwp.beam;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.Settings;
import io.qwp.beam.internal.lookup.LookupFn;
import io.qwp.beam.internal.lookup.LookupSettings;
import io.qwp.client.table.schema.internal.NameList;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/**
 * Joins each element with the newest row of its key at or before its time, such as a trade with the
 * quote that stood when it was made. Times are compared to the nanosecond, and no history is kept
 * in the pipeline. See {@link QwpIO#lookUpAsOf()}.
 *
 * <p>An output has the element's fields, its timestamp and its window, and one more field: the
 * matching row, or null if there is none.
 */
public final class AsOfLookup<T>
    extends QwpTransform<PCollection<? extends T>, PCollection<Row>, AsOfLookup<T>> {
  private static final long serialVersionUID = 1L;

  private final LookupSettings settings;

  AsOfLookup(LookupSettings settings) {
    super(settings);
    this.settings = settings;
  }

  /** A table or materialized view with a designated timestamp. */
  public AsOfLookup<T> from(String table) {
    return set(next -> next.table = QwpIO.tableName(table));
  }

  /** The columns that must equal the element's fields. With none, any row can match. */
  public AsOfLookup<T> withKeyColumns(String... columns) {
    return set(next -> next.keyColumns = NameList.parseEach(columns));
  }

  /** The element's field for each key column, if their names differ. */
  public AsOfLookup<T> withKeyFields(String... fields) {
    return set(next -> next.keyFields = NameList.parseEach(fields));
  }

  /** The field with the time to look up. By default the only time field, else the event time. */
  public AsOfLookup<T> withTimeField(String field) {
    return set(next -> next.timeField = NameList.parseOne(field));
  }

  /** The columns of a match. By default all. */
  public AsOfLookup<T> withColumns(String... columns) {
    return set(next -> next.columns = NameList.parseEach(columns));
  }

  /** The columns of a match and their types. Building the pipeline then needs no server. */
  public AsOfLookup<T> withSchema(Schema schema) {
    return set(next -> next.schema = requireNonNull(schema));
  }

  /** Only rows that meet this condition can match. See {@link QwpIO.Read#withFilter}. */
  public AsOfLookup<T> withFilter(String condition) {
    return set(next -> next.filter = QwpIO.sql(condition));
  }

  /** How much older than the element a match may be. By default any age will do. */
  public AsOfLookup<T> withTolerance(Duration tolerance) {
    return set(next -> next.tolerance = notNegative(tolerance));
  }

  /**
   * How long an element waits for the table to pass its time, so that a replay finds the same row.
   * The default is five seconds.
   */
  public AsOfLookup<T> withMaxWait(Duration maxWait) {
    return set(next -> next.maxWait = notNegative(maxWait));
  }

  /** The name of the field that holds the matching row. The default is {@code match}. */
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
