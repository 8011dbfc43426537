package io.qwp.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Histories and expanded maps through a crash and a change of parallelism. */
class ChangelogRecoveryITCase {
  private static final long ROWS = 3000;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("recovery");
  private final Tap tap = new Tap();
  @TempDir private Path directory;

  private JobClient start(
      int parallelism,
      String savepoint,
      TypeInformation<Row> type,
      MapFunction<Long, Row> rows,
      UnaryOperator<QwpSinkBuilder<Row>> options)
      throws Exception {
    StreamExecutionEnvironment env =
        SinkCluster.env(
            "execution.checkpointing.interval",
            savepoint.isEmpty() ? SinkCluster.BY_HAND : "100 ms",
            "execution.checkpointing.dir",
            directory.toUri().toString(),
            "restart-strategy.type",
            "fixed-delay",
            "restart-strategy.fixed-delay.delay",
            "0 s",
            savepoint.isEmpty() ? "unused" : "execution.state-recovery.path",
            savepoint);
    QwpSinkBuilder<Row> sink = QwpSink.<Row>builder().setUrl(server.url()).setTable(table);
    tap.stream(env, ROWS)
        .map(rows, type)
        .sinkTo(options.apply(sink.setType(type)).build())
        .uid("sink")
        .setParallelism(parallelism);
    return SinkCluster.start(env);
  }

  /** Crashes with rows that no checkpoint has, and moves from three subtasks to two. */
  private void run(
      TypeInformation<Row> type,
      MapFunction<Long, Row> rows,
      UnaryOperator<QwpSinkBuilder<Row>> options)
      throws Exception {
    JobClient job = start(3, "", type, rows, options);
    tap.pour(ROWS / 4);
    SinkCluster.checkpoint(job);
    tap.pour(ROWS / 2);
    tap.crash();
    tap.pour(3 * ROWS / 4);
    CommonTestUtils.waitForAllTaskRunning(SharedCluster.get(), job.getJobID(), false);
    String savepoint =
        job.stopWithSavepoint(false, directory.toString(), SavepointFormatType.CANONICAL).get();
    job = start(2, savepoint, type, rows, options);
    tap.open(Long.MAX_VALUE);
    job.getJobExecutionResult().get();
  }

  @Test
  void aHistoryHasEachChangeOnceAndInItsKeysOrder() throws Exception {
    run(
        Types.ROW_NAMED(new String[] {"k", "id"}, Types.LONG, Types.LONG),
        id -> Row.ofKind(id % 5 == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER, id % 7, id),
        sink -> sink.setPrimaryKey("k").setChangelogMode(Changelog.HISTORY));

    assertThat(server.rows(table, "SELECT id FROM " + table + " ORDER BY k, change_time"))
        .isEqualTo(server.rows(table, "SELECT id FROM " + table + " ORDER BY k, id"));
    assertThat(
            server.rows(
                table,
                "SELECT count(), count_distinct(id), count_distinct(concat(k, cast(change_time AS LONG))) FROM "
                    + table))
        .containsExactly(List.of(ROWS, ROWS, ROWS));
  }

  @Test
  void subtasksThatRaceToAddColumnsStoreEachRowOnce() throws Exception {
    run(
        Types.ROW_NAMED(
            new String[] {"ts", "id", "m"},
            Types.INSTANT,
            Types.LONG,
            Types.MAP(Types.STRING, Types.LONG)),
        id -> Row.of(Instant.EPOCH, id, Map.of("k" + id / 300, id)),
        sink -> sink.setExpandColumns("m"));

    assertThat(
            server.rows(
                table,
                "SELECT count(), count_distinct(id) FROM %s WHERE id = coalesce(m_k0, m_k1, m_k2, m_k3, m_k4, m_k5, m_k6, m_k7, m_k8, m_k9)"
                    .formatted(table)))
        .containsExactly(List.of(ROWS, ROWS));
    assertThat(server.count(table)).isEqualTo(ROWS);
  }
}
