package io.qwp.flink.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.TailPlanner;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.ReadSpec;
import io.qwp.testkit.QwpServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Drives a split reader by hand, as Flink's fetcher thread would. */
@Timeout(30)
class QwpSplitReaderITCase {
  private static final QwpSplit EARLY = range("early", 1, 501);
  private static final QwpSplit LATE = range("late", 501, 1_001);

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("splits");
  private final List<Long> ids = new ArrayList<>();
  private final List<String> finished = new ArrayList<>();
  private ReadSpec spec;
  private QwpQueryClient client;
  private QwpSplitReader reader;

  @BeforeEach
  void openReaderOnAThousandRows() {
    server.execute(
        "CREATE TABLE %s AS (SELECT x id, x::TIMESTAMP ts FROM long_sequence(1000)) TIMESTAMP(ts) PARTITION BY DAY WAL"
            .formatted(table));
    server.awaitApplied(table);
    TailSettings rarely = TailSettings.DEFAULT.withPollInterval(Duration.ofHours(1));
    spec =
        ReadSpec.resolve(
            QwpConfig.parse(server.url() + "max_batch_rows=100;"),
            new ReadRequest(table, null, null, List.of(), null, null, true, false, rarely),
            List.of(),
            0);
    client = spec.newClient();
    reader =
        new QwpSplitReader(
            client,
            spec,
            new ReaderMetrics(UnregisteredMetricsGroup.createSourceReaderMetricGroup()));
  }

  @AfterEach
  void close() {
    reader.close();
    client.close();
  }

  @Test
  void readsItsSplitsInTimeOrderAndReportsEachAsFinished() {
    add(LATE, EARLY);

    fetchUntil(() -> finished.size() == 2);

    assertThat(finished).containsExactly("early", "late");
    assertThat(ids).isEqualTo(ids(1, 1_000));
  }

  @Test
  void leavesAPausedSplitAndLaterResumesItWithoutLosingOrRepeatingARow() {
    add(EARLY, LATE);
    fetchUntil(() -> !ids.isEmpty());
    int beforePause = ids.size();

    reader.pauseOrResumeSplits(List.of(EARLY), List.of());
    fetchUntil(() -> !finished.isEmpty());
    assertThat(ids.subList(beforePause, ids.size())).isEqualTo(ids(501, 1_000));

    reader.pauseOrResumeSplits(List.of(), List.of(EARLY));
    fetchUntil(() -> finished.size() == 2);
    assertThat(finished).containsExactly("late", "early");
    assertThat(ids).containsExactlyInAnyOrderElementsOf(ids(1, 1_000));
  }

  @Test
  void aWakeUpEndsTheWaitForASplit() {
    CompletableFuture.runAsync(reader::wakeUp);

    assertThat(reader.fetch().nextSplit()).isNull();
  }

  @Test
  void aWakeUpEndsTheWaitForTheNextPollWithoutPolling() {
    TailPlanner planner = new TailPlanner(client, spec.scan(), spec.tail());
    add(new QwpSplit("tail", planner.fromStart(1, 0).tail(), 0));
    while (ids.size() < 1_000) {
      fetch();
    }
    server.execute("INSERT INTO " + table + " VALUES (1001, 1001)");
    server.awaitApplied(table);

    for (int i = 0; i < 20; i++) {
      reader.wakeUp();
      fetch();
    }

    assertThat(ids).isEqualTo(ids(1, 1_000));
    assertThat(finished).isEmpty();
  }

  @Test
  void closingTheClientEndsAFetchWithoutFailingIt() {
    add(EARLY);
    fetch();

    client.close();

    assertThat(reader.fetch().finishedSplits()).isEmpty();
  }

  private void add(QwpSplit... splits) {
    reader.handleSplitsChanges(new SplitsAddition<>(List.of(splits)));
  }

  private void fetchUntil(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      fetch();
    }
  }

  private void fetch() {
    RecordsWithSplitIds<ScanStep> fetched = reader.fetch();
    while (fetched.nextSplit() != null) {
      for (ScanStep step; (step = fetched.nextRecordFromSplit()) != null; step.release()) {
        for (RowRun run : step.runs()) {
          for (int row = run.from(); row < run.to(); row++) {
            ids.add(run.batch().column(0).getLong(row));
          }
        }
      }
    }
    finished.addAll(fetched.finishedSplits());
  }

  private static QwpSplit range(String id, long from, long to) {
    return new QwpSplit(id, RangePosition.of(new TimeRange(from, to)), to - from);
  }

  private static List<Long> ids(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }
}
