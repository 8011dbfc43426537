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
 * tables, adds columns, stores each row once and hands back those that it cannot store. {@link
 * Read} reads a table or a query in parallel, or follows a table. {@link ReadAll} runs a query for
 * each element. Timestamps keep their micro- and nanoseconds.
 *
 * <h2>Authentication</h2>
 *
 * <p>Use {@code wss::} for TLS, and {@link QwpTransform#withCredentials} or {@link
 * QwpTransform#withToken}. A secret given as a reference, such as <code>
 * ${env:QWP_PASSWORD}</code>, is resolved on the workers and is never part of the pipeline.*
 *
 * <h2>Reading</h2>
 *
 * <p>A read emits into the global window. An element's timestamp is its row's designated timestamp,
 * cut to milliseconds, or Beam's earliest timestamp if it has none. A read sees every write that
 * was acknowledged before it began. It asks the server for the schema while the pipeline is built,
 * unless it is given one.
 *
 * <h2>Writing</h2>
 *
 * <p>A write takes bounded or unbounded input in any windowing. Bounded input goes to a staging
 * table, and is moved into its table in one transaction. Unbounded input needs a table that
 * deduplicates, on a primary key or on row ids, and a runner that can keep those ids.*
 *
 * <h2>Scaling</h2>
 *
 * <p>A read is cut into time ranges of about equal size, which a runner can split further. A
 * continuous read follows its table on one worker. A writing thread holds up to three connections.
 *
 * <h2>Limitations</h2>
 *
 * <p>Beam does not order elements, so of two rows with one primary key either may be the one that
 * stays. A pipeline that is run again stores its rows again, unless they have a primary key.
 */
public final class QwpIO {
  private QwpIO() {}

  /** Reads a table, a view or a query. */
  public static Read<Row> read() {
    return new Read<>(new ReadSettings(), null);
  }

  /** Runs a query for each element, with the element's values bound to its parameters. */
  public static <T> ReadAll<T, Row> readAll() {
    return new ReadAll<>(new ReadSettings(), null, null);
  }

  /** Adds to each element the row of a table that was the newest at the element's time. */
  public static <T> AsOfLookup<T> lookUpAsOf() {
    return new AsOfLookup<>(new LookupSettings());
  }

  /** Writes Java records, Avro records, or elements that have a schema. */
  public static <T> Write<T> write() {
    return new Write<>(new WriteSettings(), null, null);
  }

  /** Chooses a table for each element. */
  @FunctionalInterface
  public interface DynamicDestinations<T> extends Serializable {
    /** The table's name, or null for the one given to {@link Write#to(String)}. */
    @Nullable String tableOf(T element);
  }

  /** See {@link QwpIO#read()}. Column names match in any letter case. */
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

    /** Reads a table, a view or a materialized view. */
    public Read<T> from(String table) {
      return set(next -> next.table = tableName(table));
    }

    /**
     * Reads the result of a query in QuestDB's SQL: as one piece, unless it has a timestamp column.
     */
    public Read<T> fromQuery(String sql) {
      return set(next -> next.query = sql(sql));
    }

    /** Reads only these columns, in this order. */
    public Read<T> withColumns(String... columns) {
      return set(next -> next.columns = NameList.parseEach(columns));
    }

    /**
     * Reads the columns that the fields name, as their types. Building the pipeline then needs no
     * server.
     */
    public Read<T> withSchema(Schema schema) {
      return set(next -> next.schema = requireNonNull(schema));
    }

    /**
     * The schema of the rows, which the server is asked for unless it was given. Change it and pass
     * it to {@link #withSchema} to read some columns as other types.
     */
    public Schema describe() {
      settings.check();
      return settings.outputSchema();
    }

    /**
     * Cuts every time to milliseconds, in a DATETIME field. That is all that Beam SQL can compute
     * with.
     */
    public Read<T> withMillisecondTimes() {
      return set(next -> next.millisecondTimes = true).withLossyValues("time-precision");
    }

    /** As {@link #withSchema}, with the fields of a record or a class, whose instances it emits. */
    public <OutputT> Read<OutputT> as(Class<OutputT> type) {
      return new Read<>(settings, requireNonNull(type));
    }

    /**
     * Reads only the rows that also meet this condition. It is SQL that the server runs, so build
     * it from no untrusted text: {@link QwpIO#readAll()} binds values.
     */
    public Read<T> withFilter(String condition) {
      return set(next -> next.filters = append(next.filters, List.of(sql(condition))));
    }

    /** The column that times and splits a query, or a table that has no designated timestamp. */
    public Read<T> withTimestampColumn(String column) {
      return set(next -> next.timestampColumn = NameList.parseOne(column));
    }

    /** Reads rows from this time on. */
    public Read<T> withStartTime(Instant start) {
      return set(next -> next.start = requireNonNull(start));
    }

    /** Reads rows before this time. A continuous read ends when its table has passed it. */
    public Read<T> withEndTime(Instant end) {
      return set(next -> next.end = requireNonNull(end));
    }

    /** How many time ranges to start with. By default the number of rows decides. */
    public Read<T> withSplits(int splits) {
      SplitPlanner.checkSplits(splits);
      return set(next -> next.splits = splits);
    }

    /** Goes on to read rows as they arrive. The output is unbounded. */
    public Read<T> withContinuousReading() {
      return set(next -> next.continuous = true);
    }

    /** Makes a continuous read leave out the rows that are stored when it starts. */
    public Read<T> withStartAtLatest() {
      return set(next -> next.fromLatest = true);
    }

    /**
     * Holds the watermark back, for rows that arrive out of order. It passes a row once the table
     * has one that is this much newer, or the row has been visible this long. The default is zero.
     */
    public Read<T> withLateness(Duration lateness) {
      return set(next -> next.tail = next.tail.withLateness(lateness));
    }

    /** How often a continuous read looks for new rows. The default is 250 ms. */
    public Read<T> withPollInterval(Duration interval) {
      return set(next -> next.tail = next.tail.withPollInterval(interval));
    }

    /**
     * Counts the rows that a continuous read cannot deliver, and goes on without them, instead of
     * failing. Those are changed rows, and too many late ones far back in the history.
     */
    public Read<T> withLateRowsCounted() {
      return set(next -> next.tail = next.tail.withLateRows(TailSettings.LateRows.COUNT));
    }

    /**
     * As {@link #withLateRowsCounted}, but delivers them, and may repeat other rows of that time.
     */
    public Read<T> withLateRowsReread() {
      return set(next -> next.tail = next.tail.withLateRows(TailSettings.LateRows.REREAD));
    }

    /**
     * With {@code "upsert"}, a continuous read emits a changed row again, to replace the one with
     * its key. With {@code "insert-only"} it does not. Only a materialized view defaults to upsert.
     */
    public Read<T> withChangelogMode(String mode) {
      return set(
          next -> next.tail = next.tail.withChangelogMode(TailSettings.ChangelogMode.parse(mode)));
    }

    /**
     * The columns that identify a row in an upsert read. By default they are the table's dedup
     * keys, or what a materialized view is grouped by.
     */
    public Read<T> withKey(String... columns) {
      return set(next -> next.tail = next.tail.withKey(NameList.parseEach(columns)));
    }

    /**
     * Among how many of the newest rows a continuous read finds any number of late ones. The
     * default is a million, and each takes about 10 bytes of state.
     */
    public Read<T> withRecentRows(int rows) {
      return set(next -> next.tail = next.tail.withRecentRows(rows));
    }

    /**
     * How far ahead of the clock a row may be dated and still move the watermark. By default, 0.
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

  /** See {@link QwpIO#readAll()}. Rows take the timestamp and the window of their element. */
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

    /** A query in QuestDB's SQL, with the parameters {@code $1}, {@code $2} and so on. */
    public ReadAll<InputT, OutputT> fromQuery(String sql) {
      return with(changed(settings, next -> next.query = sql(sql)));
    }

    /**
     * The values to bind. By default an element's fields, or the element itself if it has no
     * schema.
     */
    public ReadAll<InputT, OutputT> withParameters(
        SerializableFunction<InputT, List<?>> parameters) {
      return new ReadAll<>(settings, requireNonNull(parameters), type);
    }

    /** See {@link Read#withSchema}. */
    public ReadAll<InputT, OutputT> withSchema(Schema schema) {
      return with(changed(settings, next -> next.schema = requireNonNull(schema)));
    }

    /** See {@link Read#as}. */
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
   * See {@link QwpIO#write()}. Column names match in any letter case. Types, indexes and the layout
   * apply to tables and columns that the write creates; an existing table's own win.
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
     * Writes each element to a table of its own choice. A name that is not legal makes a bad row.
     */
    public Write<T> to(DynamicDestinations<T> destinations) {
      return new Write<>(
          changed(settings, next -> next.dynamic = true),
          requireNonNull(destinations),
          errorHandler);
    }

    /**
     * The field that gives the designated timestamp: a time, ISO 8601 text, or a number with {@link
     * #withTimestampUnit}. By default it is the table's own, else the only time field. Rows with no
     * time field get their event time, or else the worker's clock; {@code now()} asks for that too.
     */
    public Write<T> withTimestampColumn(String column) {
      return set(next -> next.timestampColumn = NameList.parseOne(column));
    }

    /** What a number in the timestamp column counts since 1970: s, ms, us or ns. */
    public Write<T> withTimestampUnit(String unit) {
      return set(next -> next.timestampUnit = EpochUnit.parse(unit));
    }

    /** The zone of times that name none, such as {@code Europe/Berlin}. The default is UTC. */
    public Write<T> withTimeZone(String zone) {
      return set(next -> next.timeZone = TimeParser.zone(zone));
    }

    /**
     * Replaces the row with the same values in these columns. If none of them is a time, the table
     * has one row for each key.
     */
    public Write<T> withPrimaryKey(String... columns) {
      return set(next -> next.primaryKey = NameList.parseEach(columns));
    }

    /**
     * Maps and JSON strings whose keys become columns, such as {@code tags_site}, as they appear.
     */
    public Write<T> withExpandColumns(String... columns) {
      return set(next -> next.expandColumns = NameList.parseEach(columns));
    }

    /** The size of a table at which a new key makes a bad row. The default is 500 columns. */
    public Write<T> withMaxColumns(int columns) {
      return set(next -> next.maxColumns = columns);
    }

    /** String fields that become SYMBOL columns. */
    public Write<T> withSymbolColumns(String... columns) {
      return set(next -> next.symbolColumns = NameList.parseEach(columns));
    }

    /** String fields that become SYMBOL columns with an index. */
    public Write<T> withIndexedColumns(String... columns) {
      return set(next -> next.indexedColumns = NameList.parseEach(columns));
    }

    /** Types in place of the fields' own, as in {@code id UUID, price DECIMAL(10, 2)}. */
    public Write<T> withColumnTypes(String columns) {
      return set(
          next -> next.columnTypes = append(next.columnTypes, ColumnTypeList.parse(columns)));
    }

    /** The partition size: HOUR, DAY, WEEK, MONTH or YEAR. The default is DAY. */
    public Write<T> withPartitionBy(String size) {
      return set(next -> next.partitionBy = PartitionBy.parse(size));
    }

    /** How long the table keeps its rows, such as {@code 30 days}. */
    public Write<T> withTtl(String ttl) {
      return set(next -> next.ttl = Ttl.parse(ttl));
    }

    /** The distinct values expected in a SYMBOL column. */
    public Write<T> withSymbolCapacity(int capacity) {
      TableLayout checked = new TableLayout(settings.partitionBy, null, capacity, List.of());
      return set(next -> next.symbolCapacity = checked.symbolCapacity());
    }

    /**
     * Writes straight to any table on any runner, and lets a retried bundle store its rows again.
     */
    public Write<T> withAtLeastOnce() {
      return set(next -> next.exactlyOnce = false);
    }

    /**
     * Keeps the row ids of an unbounded write stable with {@code @RequiresStableInput}. A job with
     * a {@code --checkpointingInterval} does so by itself.
     */
    public Write<T> withRequiresStableInput() {
      return set(next -> next.requiresStableInput = true);
    }

    /** Sends bad rows to {@link WriteResult#getFailedRows()}, instead of failing. */
    public Write<T> withFailedRows() {
      return set(next -> next.badRows = next.keepsBadRows() ? next.badRows : BadRowPolicy.SKIP);
    }

    /** As {@link #withFailedRows}, and also gives them to the handler. */
    public Write<T> withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
      return new Write<>(withFailedRows().settings, destinations, requireNonNull(handler));
    }

    /** As {@link #withFailedRows}, and also stores them in this table, under the same guarantee. */
    public Write<T> withDeadLetterTable(String table) {
      return set(
          next -> {
            next.badRows = BadRowPolicy.DEAD_LETTER;
            next.deadLetterTable = tableName(table);
          });
    }

    /** How long a bundle waits through an outage before it fails. The default is five minutes. */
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

  private static <T> List<T> append(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  @SuppressWarnings("unchecked") // Elements are only taken from it.
  private static <T> PCollection<T> widen(PCollection<? extends T> elements) {
    return (PCollection<T>) elements;
  }
}
