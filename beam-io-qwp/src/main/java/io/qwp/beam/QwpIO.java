package io.qwp.beam;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.Settings;
import io.qwp.beam.internal.lookup.LookupSettings;
import io.qwp.beam.internal.read.ReadSettings;
import io.qwp.beam.internal.read.ReadSteps;
import io.qwp.beam.internal.types.SqlTimes;
import io.qwp.beam.internal.write.Failures;
import io.qwp.beam.internal.write.WriteSettings;
import io.qwp.beam.internal.write.WriteSteps;
import io.qwp.client.internal.values.Names;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.SplitPlanner;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.ColumnTypeList;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.Ttl;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.client.table.write.BadRowPolicy;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.FieldAccessDescriptor;
import org.apache.beam.sdk.schemas.ProjectionProducer;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes QuestDB tables over QWP.
 *
 * <h2>Setup</h2>
 *
 * <p>Depend on {@code io.qwp:beam-io-qwp}, with Beam 2.70 or later. The server is QuestDB 10.0 or
 * later, and every worker must be able to reach its HTTP port.
 *
 * <h2>Basics</h2>
 *
 * <pre>{@code
 * rows.apply(QwpIO.write().withUrl("ws::addr=localhost:9000;").to("trades"));
 *
 * PCollection<Row> trades =
 *     pipeline.apply(QwpIO.read().withUrl("ws::addr=localhost:9000;").from("trades"));
 * }</pre>
 *
 * <h2>Features</h2>
 *
 * <p>Elements are rows, Java records, Avro records or any type with a schema. {@link Write} creates
 * tables, adds columns, stores each row once, and can output the rows that it cannot store. {@link
 * Read} reads a table or a query in parallel, or follows a table. {@link ReadAll} runs a query for
 * each element, and {@link AsOfLookup} finds the row that was current at each element's time.
 * Timestamps keep their micro- and nanoseconds.
 *
 * <h2>Authentication</h2>
 *
 * <p>Use {@code wss::} for TLS, and {@link QwpTransform#withCredentials} or {@link
 * QwpTransform#withToken}. A secret given as a reference, such as <code>
 * ${env:QWP_PASSWORD}</code>, is resolved on the workers and is never part of the pipeline.
 *
 * <h2>Reading</h2>
 *
 * <p>A read emits into the global window. An element's timestamp is its row's designated timestamp,
 * truncated to milliseconds, or Beam's earliest timestamp if it has none. A read sees every write
 * that was acknowledged before it began. It asks the server for the schema while the pipeline is
 * built, unless it is given one.
 *
 * <h2>Writing</h2>
 *
 * <p>A write takes bounded or unbounded input in any windowing. Bounded input goes to a staging
 * table, and is moved into its table in one transaction. Unbounded input needs a table that
 * deduplicates, on a primary key or on row ids, and a runner that can keep those ids the same when
 * it retries.
 *
 * <h2>Scaling</h2>
 *
 * <p>A read is split into time ranges of about equal size, which a runner can split further. A
 * continuous read follows its table on one worker. A writing thread holds up to three connections.
 *
 * <h2>Limitations</h2>
 *
 * <p>Beam does not order elements, so of two rows with one primary key either may be the one that
 * stays. A pipeline that is run again stores its rows again, unless they have a primary key.
 */
public final class QwpIO {
  private QwpIO() {}

  /**
   * Returns a transform that reads a table, a view or a query. Choose the source with {@link
   * Read#from} or {@link Read#fromQuery}.
   */
  public static Read<Row> read() {
    return new Read<>(new ReadSettings(), null);
  }

  /**
   * Returns a transform that runs a query for each element, with the element's values bound to the
   * query's parameters. Set the query with {@link ReadAll#fromQuery}.
   */
  public static <T> ReadAll<T, Row> readAll() {
    return new ReadAll<>(new ReadSettings(), null, null);
  }

  /**
   * Returns a transform that adds to each element the row that was the newest in a table at the
   * element's time. Choose the table with {@link AsOfLookup#from}.
   */
  public static <T> AsOfLookup<T> lookUpAsOf() {
    return new AsOfLookup<>(new LookupSettings());
  }

  /**
   * Returns a transform that writes Java records, Avro records, or elements that have a schema.
   * Choose the table with {@link Write#to(String)}.
   */
  public static <T> Write<T> write() {
    return new Write<>(new WriteSettings(), null, null);
  }

  /**
   * Chooses the table for each element of a write. It must return the same table whenever it is
   * called for the same element, because a runner may process an element again.
   */
  @FunctionalInterface
  public interface DynamicDestinations<T> extends Serializable {
    /**
     * Returns the name of the element's table, or null for the table given to {@link
     * Write#to(String)}.
     */
    @Nullable String tableOf(T element);
  }

  /**
   * The transform that {@link QwpIO#read()} returns. Column names match in any letter case.
   *
   * @param <T> the type of the output elements, which is {@link Row} unless {@link #as} sets
   *     another
   */
  public static final class Read<T> extends QwpTransform<PBegin, PCollection<T>, Read<T>>
      implements ProjectionProducer<PTransform<PBegin, PCollection<T>>> {
    private static final long serialVersionUID = 1L;

    private final ReadSettings settings;
    private final @Nullable Class<T> type;

    private Read(ReadSettings settings, @Nullable Class<T> type) {
      super(settings);
      this.settings = settings;
      this.type = type;
    }

    /** Reads this table, view or materialized view. */
    public Read<T> from(String table) {
      return set(next -> next.table = tableName(table));
    }

    /**
     * Reads the result of a query in QuestDB's SQL. One worker reads the whole result, unless
     * {@link #withTimestampColumn} names a column to split it by.
     */
    public Read<T> fromQuery(String sql) {
      return set(next -> next.query = sql(sql));
    }

    /**
     * Reads only these columns, in this order. The default is all columns except {@code _qwp_id}.
     */
    public Read<T> withColumns(String... columns) {
      return set(next -> next.columns = NameList.parseEach(columns));
    }

    /**
     * Reads the columns that the schema's fields name, and converts them to the fields' types. With
     * a schema, the pipeline can be built without a connection to the server.
     */
    public Read<T> withSchema(Schema schema) {
      return set(next -> next.schema = requireNonNull(schema));
    }

    /**
     * Returns the schema of the rows that this read emits, and queries the server for it unless one
     * was given. To read some columns as other types, modify the result and pass it to {@link
     * #withSchema}.
     */
    public Schema describe() {
      settings.check();
      return settings.outputSchema();
    }

    /**
     * Reads every time column as a DATETIME field, truncated to milliseconds. Use it before Beam
     * SQL, which cannot compute with more precise times.
     */
    public Read<T> withMillisecondTimes() {
      return set(next -> next.millisecondTimes = true).withLossyValues("time-precision");
    }

    /**
     * Emits instances of this class instead of rows. The class must be a record or have a Beam
     * schema, and its fields select the columns as in {@link #withSchema}.
     */
    public <OutputT> Read<OutputT> as(Class<OutputT> type) {
      return new Read<>(settings, requireNonNull(type));
    }

    /**
     * Reads only the rows that meet this SQL condition. Conditions from several calls must all
     * hold. The server runs the text as it is, so never build it from untrusted input; use {@link
     * QwpIO#readAll()} to bind such values.
     */
    public Read<T> withFilter(String condition) {
      return set(next -> next.filters = append(next.filters, List.of(sql(condition))));
    }

    /**
     * Names the column that provides element timestamps and by which the read is split. Use it for
     * a query, or for a table that has no designated timestamp.
     */
    public Read<T> withTimestampColumn(String column) {
      return set(next -> next.timestampColumn = NameList.parseOne(column));
    }

    /** Reads only the rows at or after this time. */
    public Read<T> withStartTime(Instant start) {
      return set(next -> next.start = requireNonNull(start));
    }

    /**
     * Reads only the rows before this time. A continuous read ends when its watermark passes it.
     */
    public Read<T> withEndTime(Instant end) {
      return set(next -> next.end = requireNonNull(end));
    }

    /**
     * Sets how many time ranges the read starts with. The runner may split them further. By default
     * the number depends on the number of rows.
     */
    public Read<T> withSplits(int splits) {
      SplitPlanner.checkSplits(splits);
      return set(next -> next.splits = splits);
    }

    /**
     * Follows the table: after the stored rows, the read emits every row that is committed later.
     * The output is unbounded.
     */
    public Read<T> withContinuousReading() {
      return set(next -> next.continuous = true);
    }

    /** Makes a continuous read skip the rows that are already stored when it starts. */
    public Read<T> withStartAtLatest() {
      return set(next -> next.fromLatest = true);
    }

    /**
     * Sets how long the watermark of a continuous read waits for rows that arrive out of order. It
     * passes a row once the table has a row that is newer by this much, or once the row has been
     * visible for this long. A row behind the watermark is still emitted, as late data. The default
     * is zero.
     */
    public Read<T> withLateness(Duration lateness) {
      return set(next -> next.tail = next.tail.withLateness(lateness));
    }

    /** Sets how often a continuous read looks for new rows. The default is 250 ms. */
    public Read<T> withPollInterval(Duration interval) {
      return set(next -> next.tail = next.tail.withPollInterval(interval));
    }

    /**
     * Makes a continuous read count and skip the rows that it cannot deliver exactly once, instead
     * of failing. This applies to changed rows in an insert-only read, and to large numbers of late
     * rows far back in the table. The count is the metric {@code lateRows}.
     */
    public Read<T> withLateRowsCounted() {
      return set(next -> next.tail = next.tail.withLateRows(TailSettings.LateRows.COUNT));
    }

    /**
     * Like {@link #withLateRowsCounted}, but delivers those rows by reading their time range again,
     * which may repeat other rows of that range.
     */
    public Read<T> withLateRowsReread() {
      return set(next -> next.tail = next.tail.withLateRows(TailSettings.LateRows.REREAD));
    }

    /**
     * Sets how a continuous read treats changed rows. With {@code "upsert"} it emits a changed row
     * again, to replace the earlier row with the same key. With {@code "insert-only"} it emits only
     * new rows. The default is upsert for a materialized view, and otherwise insert-only.
     */
    public Read<T> withChangelogMode(String mode) {
      return set(
          next -> next.tail = next.tail.withChangelogMode(TailSettings.ChangelogMode.parse(mode)));
    }

    /**
     * Sets the columns that identify a row in an upsert read. The default is the table's dedup
     * keys, or the columns that a materialized view is grouped by.
     */
    public Read<T> withKey(String... columns) {
      return set(next -> next.tail = next.tail.withKey(NameList.parseEach(columns)));
    }

    /**
     * Sets how many of the newest rows a continuous read tracks individually. It finds any number
     * of late rows among them. The default is a million, and each takes about 10 bytes of state.
     */
    public Read<T> withRecentRows(int rows) {
      return set(next -> next.tail = next.tail.withRecentRows(rows));
    }

    /**
     * Sets how far a row's timestamp may be ahead of the clock and still advance the watermark.
     * Rows beyond that are emitted too. The default is zero.
     */
    public Read<T> withClockSkew(Duration skew) {
      return set(next -> next.tail = next.tail.withClockSkew(skew));
    }

    @Override
    public PCollection<T> expand(PBegin begin) {
      return ReadSteps.read(begin, settings, type);
    }

    @Override
    public void validate(
        @Nullable PipelineOptions options,
        Map<TupleTag<?>, PCollection<?>> inputs,
        Map<TupleTag<?>, PCollection<?>> outputs) {
      if (settings.schema == null) {
        outputs.values().forEach(SqlTimes::check);
      }
    }

    @Override
    public boolean supportsProjectionPushdown() {
      return type == null;
    }

    @Override
    public Read<T> actuateProjectionPushdown(Map<TupleTag<?>, FieldAccessDescriptor> outputs) {
      List<String> used =
          outputs.values().stream()
              .flatMap(access -> access.getFieldsAccessed().stream())
              .map(FieldAccessDescriptor.FieldDescriptor::getFieldName)
              .distinct()
              .toList();
      return set(next -> next.usedFields = used);
    }

    @Override
    Read<T> with(Settings changed) {
      return new Read<>((ReadSettings) changed, type);
    }

    private Read<T> set(Consumer<ReadSettings> change) {
      return with(changed(settings, change));
    }
  }

  /**
   * The transform that {@link QwpIO#readAll()} returns. Each result row gets the timestamp and the
   * window of its element.
   *
   * @param <InputT> the type of the elements that provide the bind values
   * @param <OutputT> the type of the output elements, which is {@link Row} unless {@link #as} sets
   *     another
   */
  public static final class ReadAll<InputT, OutputT>
      extends QwpTransform<
          PCollection<? extends InputT>, PCollection<OutputT>, ReadAll<InputT, OutputT>> {
    private static final long serialVersionUID = 1L;

    private final ReadSettings settings;
    private final @Nullable SerializableFunction<InputT, List<?>> parameters;
    private final @Nullable Class<OutputT> type;

    private ReadAll(
        ReadSettings settings,
        @Nullable SerializableFunction<InputT, List<?>> parameters,
        @Nullable Class<OutputT> type) {
      super(settings);
      this.settings = settings;
      this.parameters = parameters;
      this.type = type;
    }

    /** Sets the query, in QuestDB's SQL with the parameters {@code $1}, {@code $2} and so on. */
    public ReadAll<InputT, OutputT> fromQuery(String sql) {
      return with(changed(settings, next -> next.query = sql(sql)));
    }

    /**
     * Sets the function that returns an element's bind values. By default the element's fields are
     * bound in order, or the element itself if it has no schema.
     */
    public ReadAll<InputT, OutputT> withParameters(
        SerializableFunction<InputT, List<?>> parameters) {
      return new ReadAll<>(settings, requireNonNull(parameters), type);
    }

    /** Selects the result's columns and their types, as {@link Read#withSchema} does. */
    public ReadAll<InputT, OutputT> withSchema(Schema schema) {
      return with(changed(settings, next -> next.schema = requireNonNull(schema)));
    }

    /** Emits instances of this record or schema class instead of rows, as {@link Read#as} does. */
    public <T> ReadAll<InputT, T> as(Class<T> type) {
      return new ReadAll<>(settings, parameters, requireNonNull(type));
    }

    @Override
    public PCollection<OutputT> expand(PCollection<? extends InputT> input) {
      return ReadSteps.queryForEach(QwpIO.<InputT>widen(input), settings, parameters, type);
    }

    @Override
    ReadAll<InputT, OutputT> with(Settings changed) {
      return new ReadAll<>((ReadSettings) changed, parameters, type);
    }
  }

  /**
   * The transform that {@link QwpIO#write()} returns. Column names match in any letter case.
   *
   * <p>Column types, indexes, partitioning and TTL apply only to tables and columns that the write
   * creates. An existing table keeps its own.
   *
   * @param <T> the type of the input elements
   */
  public static final class Write<T>
      extends QwpTransform<PCollection<? extends T>, WriteResult, Write<T>> {
    private static final long serialVersionUID = 1L;

    private final WriteSettings settings;
    private final @Nullable DynamicDestinations<T> destinations;
    private final transient @Nullable ErrorHandler<BadRecord, ?> errorHandler;

    private Write(
        WriteSettings settings,
        @Nullable DynamicDestinations<T> destinations,
        @Nullable ErrorHandler<BadRecord, ?> errorHandler) {
      super(settings);
      this.settings = settings;
      this.destinations = destinations;
      this.errorHandler = errorHandler;
    }

    /** Writes to this table, which is created if it is missing. */
    public Write<T> to(String table) {
      return set(next -> next.table = tableName(table));
    }

    /**
     * Writes each element to the table that the function returns for it. An element with an illegal
     * table name is a bad row.
     */
    public Write<T> to(DynamicDestinations<T> destinations) {
      return new Write<>(
          changed(settings, next -> next.dynamic = true),
          requireNonNull(destinations),
          errorHandler);
    }

    /**
     * Names the field that provides the designated timestamp. It can be a time, ISO 8601 text, or a
     * number with {@link #withTimestampUnit}.
     *
     * <p>The default is the field that is named like the existing table's designated timestamp, or
     * else the only time field. Rows that have no time field get their event time, or the worker's
     * clock if they have none. Pass {@code "now()"} to get that behavior even if the rows have time
     * fields.
     */
    public Write<T> withTimestampColumn(String column) {
      return set(next -> next.timestampColumn = NameList.parseOne(column));
    }

    /**
     * Sets the unit of a number in the timestamp column, which counts from 1970: {@code s}, {@code
     * ms}, {@code us} or {@code ns}.
     */
    public Write<T> withTimestampUnit(String unit) {
      return set(next -> next.timestampUnit = EpochUnit.parse(unit));
    }

    /**
     * Sets the time zone for times that have none, such as {@code Europe/Berlin}. The default is
     * UTC.
     */
    public Write<T> withTimeZone(String zone) {
      return set(next -> next.timeZone = TimeParser.zone(zone));
    }

    /**
     * Makes each row replace the stored row that has the same values in these columns. If none of
     * the columns is a time, the table holds one row for each key. Beam does not order elements, so
     * of two rows with the same key, either may be the one that stays.
     */
    public Write<T> withPrimaryKey(String... columns) {
      return set(next -> next.primaryKey = NameList.parseEach(columns));
    }

    /**
     * Stores these maps or JSON strings as one column for each key, such as {@code tags_site}. A
     * column is added when its key first appears.
     */
    public Write<T> withExpandColumns(String... columns) {
      return set(next -> next.expandColumns = NameList.parseEach(columns));
    }

    /**
     * Sets the most columns that {@link #withExpandColumns} may give a table. A row that needs more
     * is a bad row. The default is 500.
     */
    public Write<T> withMaxColumns(int columns) {
      return set(next -> next.maxColumns = columns);
    }

    /** Stores these string fields as SYMBOL columns, which suit values that repeat often. */
    public Write<T> withSymbolColumns(String... columns) {
      return set(next -> next.symbolColumns = NameList.parseEach(columns));
    }

    /** Stores these string fields as SYMBOL columns with an index. */
    public Write<T> withIndexedColumns(String... columns) {
      return set(next -> next.indexedColumns = NameList.parseEach(columns));
    }

    /**
     * Overrides the default types of new columns, with a list such as {@code id UUID, price
     * DECIMAL(10, 2)}.
     */
    public Write<T> withColumnTypes(String columns) {
      return set(
          next -> next.columnTypes = append(next.columnTypes, ColumnTypeList.parse(columns)));
    }

    /**
     * Sets the partition size of a new table: HOUR, DAY, WEEK, MONTH or YEAR. The default is DAY.
     */
    public Write<T> withPartitionBy(String size) {
      return set(next -> next.partitionBy = PartitionBy.parse(size));
    }

    /**
     * Sets how long a new table keeps its rows, such as {@code 30 days}. By default it keeps them
     * all.
     */
    public Write<T> withTtl(String ttl) {
      return set(next -> next.ttl = Ttl.parse(ttl));
    }

    /** Sets how many distinct values to expect in each new SYMBOL column. */
    public Write<T> withSymbolCapacity(int capacity) {
      TableLayout checked = new TableLayout(settings.partitionBy, null, capacity, List.of());
      return set(next -> next.symbolCapacity = checked.symbolCapacity());
    }

    /**
     * Weakens the guarantee to at-least-once, so that a retried bundle may store its rows again.
     * Rows then go straight to their table, on any runner, with no staging table and no {@code
     * _qwp_id} column.
     */
    public Write<T> withAtLeastOnce() {
      return set(next -> next.exactlyOnce = false);
    }

    /**
     * Declares that the runner supports {@code @RequiresStableInput}, which an unbounded write then
     * uses to keep its row ids stable. A job that has a {@code --checkpointingInterval} does not
     * need this.
     */
    public Write<T> withRequiresStableInput() {
      return set(next -> next.requiresStableInput = true);
    }

    /**
     * Sends rows that cannot be stored to {@link WriteResult#getFailedRows()}, instead of failing
     * the pipeline.
     */
    public Write<T> withFailedRows() {
      return set(next -> next.badRows = next.keepsBadRows() ? next.badRows : BadRowPolicy.SKIP);
    }

    /** Like {@link #withFailedRows}, and also passes the failed rows to this error handler. */
    public Write<T> withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
      return new Write<>(withFailedRows().settings, destinations, requireNonNull(handler));
    }

    /**
     * Like {@link #withFailedRows}, and also stores the failed rows in this table, with the same
     * delivery guarantee as the good rows.
     */
    public Write<T> withDeadLetterTable(String table) {
      return set(
          next -> {
            next.badRows = BadRowPolicy.DEAD_LETTER;
            next.deadLetterTable = tableName(table);
          });
    }

    /**
     * Sets how long a step keeps retrying during an outage before it fails. The default is five
     * minutes.
     */
    public Write<T> withCommitTimeout(Duration timeout) {
      if (timeout.toMillis() < 1) {
        throw new IllegalArgumentException(
            "The commit timeout must be positive, but is " + timeout + ".");
      }
      return set(next -> next.commitTimeout = timeout);
    }

    @Override
    public WriteResult expand(PCollection<? extends T> input) {
      WriteResult result =
          new WriteResult(
              WriteSteps.expand(
                  QwpIO.<T>widen(input),
                  settings,
                  destinations == null ? null : destinations::tableOf),
              settings.keepsBadRows());
      if (errorHandler != null) {
        errorHandler.addErrorCollection(Failures.toBadRecords(result.getFailedRows()));
      }
      return result;
    }

    @Override
    Write<T> with(Settings changed) {
      return new Write<>((WriteSettings) changed, destinations, errorHandler);
    }

    private Write<T> set(Consumer<WriteSettings> change) {
      return with(changed(settings, change));
    }
  }

  static String tableName(String text) {
    String name = NameList.parseOne(text);
    Names.checkTable(name);
    return name;
  }

  static String sql(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("Expected SQL, but the text is blank.");
    }
    return text;
  }

  static <T> List<T> append(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  @SuppressWarnings("unchecked") // Safe, because elements are only read from it.
  private static <T> PCollection<T> widen(PCollection<? extends T> elements) {
    return (PCollection<T>) elements;
  }
}
