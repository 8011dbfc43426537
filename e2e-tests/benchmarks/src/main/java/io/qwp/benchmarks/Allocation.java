package io.qwp.benchmarks;

import io.qwp.benchmarks.client.ClientReads;
import io.qwp.benchmarks.client.ClientWrites;
import io.qwp.benchmarks.client.QwpRows;
import io.qwp.benchmarks.flink.RowMaker;
import io.qwp.client.QwpQueryClient;
import io.qwp.client.QwpSender;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.flink.sink.internal.RowDataSerializer;
import io.qwp.flink.source.mapper.RowDataMapper;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarCharType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * Measures the bytes that each path allocates for a row of trades, on all of the client's threads.
 * Flink's paths run without Flink, whose own allocations would hide ours.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Allocation.ROWS)
@Warmup(iterations = 4)
@Measurement(iterations = 4)
@Fork(0)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class Allocation {
  static final int ROWS = 2_000_000;

  private static final Shape SHAPE = Shape.TRADES;
  private static final RowType TYPE =
      RowType.of(
          new LogicalType[] {
            VarCharType.STRING_TYPE,
            VarCharType.STRING_TYPE,
            new DoubleType(),
            new DoubleType(),
            new TimestampType(6)
          },
          new String[] {"instrument", "side", "price", "amount", Shape.TIMESTAMP});

  private BenchServer server;
  private Trial trial;
  private QwpSender sender;
  private QwpQueryClient client;
  private BundleWriter<RowData> sink;
  private RowData[] genericRows;
  private RowData[] binaryRows;
  private long written;

  static void print() throws RunnerException {
    new Runner(
            new OptionsBuilder()
                .include(Allocation.class.getName())
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build())
        .run();
  }

  @Setup
  public void setUp() {
    SHAPE.prepare();
    server = new BenchServer();
    trial = Trial.open(server, SHAPE, "trades", ROWS);
    trial.createTables();
    sender =
        QwpSender.fromConfig(
            server.qwp() + "flush_wait=ack;auto_flush_rows=" + ClientWrites.BATCH_ROWS);
    compiledWriter();
    server.sql().awaitApplied(trial.table());
    client = QwpQueryClient.fromConfig(server.qwp());
    WriteSpec<RowData> spec =
        WriteSpec.builder(QwpConfig.builder(server.qwp()).build(), new RowDataSerializer(TYPE))
            .table("from_flink")
            .symbolColumns(SHAPE.symbolColumns())
            .build();
    sink = new BundleWriter<>(spec, WriteListener.NONE);
    genericRows = new RowData[ROWS / 10];
    binaryRows = new RowData[genericRows.length];
    LongFunction<RowData> binary = new RowMaker(trial).binary(TYPE);
    Arrays.setAll(binaryRows, row -> ((BinaryRowData) binary.apply(row)).copy());
    RowMaker generic = new RowMaker(trial);
    var copier = new org.apache.flink.table.runtime.typeutils.RowDataSerializer(TYPE);
    Arrays.setAll(genericRows, row -> copier.copy(generic.apply(row)));
  }

  @TearDown
  public void tearDown() {
    sink.close();
    client.close();
    sender.close();
    server.close();
  }

  @Benchmark
  public void compiledWriter() {
    write(QwpRows.compiled(sender, trial));
  }

  @Benchmark
  public void fluentWriter() {
    write(QwpRows.fluent(sender, trial));
  }

  @Benchmark
  public void flinkSinkOfGenericRows() {
    write(genericRows);
  }

  @Benchmark
  public void flinkSinkOfBinaryRows() {
    write(binaryRows);
  }

  @Benchmark
  public long query() {
    Checksum checksum = new Checksum();
    try (QueryResult result = client.query("SELECT * FROM trades")) {
      result.forEachRow(ClientReads.summing(SHAPE, checksum));
    }
    return checksum.value();
  }

  /** Leaves out the timestamp, for which Flink's getter must return an object. */
  @Benchmark
  public long flinkSource() {
    TableSchema table = new Tables(client).require(trial.table());
    Scan scan = Scan.of(Relation.of(table, null));
    RowDataMapper mapper = new RowDataMapper(scan, TYPE);
    Checksum checksum = new Checksum();
    try (RangeCursor cursor =
        new RangeCursor(client, scan, RangePosition.of(TimeRange.ALL), ScanListener.NONE)) {
      while (!cursor.isFinished()) {
        for (ScanStep step : cursor.poll()) {
          step.runs().forEach(run -> sum(run, mapper.forBatch(run.batch()), checksum));
          step.release();
        }
      }
    }
    return checksum.value();
  }

  private static void sum(RowRun run, IntFunction<RowData> rows, Checksum checksum) {
    for (int index = run.from(); index < run.to(); index++) {
      RowData row = rows.apply(index);
      checksum.addSymbol(row.getString(0));
      checksum.addSymbol(row.getString(1));
      checksum.add(row.getDouble(2));
      checksum.add(row.getDouble(3));
    }
  }

  private void write(LongConsumer writer) {
    for (int row = 0; row < ROWS; row++) {
      writer.accept(written++);
    }
    sender.flush();
  }

  private void write(RowData[] rows) {
    for (int row = 0; row < ROWS; row++) {
      sink.write(rows[row % rows.length]);
    }
    sink.commit();
  }
}
