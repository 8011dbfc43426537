package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.write.internal.LogWriter;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.flink.sink.internal.TestSettings.Reading;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobInfoImpl;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.connector.sink2.Committer.CommitRequest;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.InternalSinkCommitterMetricGroup;
import org.junit.jupiter.api.Test;

class QwpCommitterITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("committed");
  private final SinkSettings<Reading> settings =
      TestSettings.of(server.url(), table, Duration.ofMinutes(1));

  /** Answers the named methods, and fails the test on any other call. */
  private static <T> T stub(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              assertThat(answers).containsKey(method.getName());
              return answers.get(method.getName());
            }));
  }

  private static QwpCommitter committer(SinkSettings<?> settings) {
    CommitterInitContext context =
        stub(
            CommitterInitContext.class,
            Map.of(
                "getTaskInfo",
                new TaskInfoImpl("committer", 1, 0, 1, 0),
                "getJobInfo",
                new JobInfoImpl(new JobID(), "job"),
                "getRestoredCheckpointId",
                OptionalLong.empty(),
                "metricGroup",
                InternalSinkCommitterMetricGroup.wrap(
                    UnregisteredMetricsGroup.createOperatorMetricGroup())));
    return new QwpCommitter(settings, JobSettings.ASSUMED, context);
  }

  /** Requests for logs of one row each. Signalling a failure or a later retry fails the test. */
  @SuppressWarnings("unchecked")
  private List<CommitRequest<PreparedLog>> requests(int logs) {
    List<CommitRequest<PreparedLog>> requests = new ArrayList<>();
    try (LogWriter<Reading> writer =
        LogWriter.open(
            settings.spec(),
            TaskPlace.alone(),
            new FlinkLogStorage(),
            settings.log(),
            WriteListener.NONE)) {
      for (int id = 0; id < logs; id++) {
        writer.write(new Reading(id));
        writer
            .prepare()
            .forEach(log -> requests.add(stub(CommitRequest.class, Map.of("getCommittable", log))));
      }
    }
    return requests;
  }

  @Test
  void logsThatFlinkHandsOverAgainAfterARestoreAreStoredOnce() {
    List<CommitRequest<PreparedLog>> requests = requests(3);
    try (QwpCommitter first = committer(settings)) {
      first.commit(requests.subList(0, requests.size() - 1));
    }
    assertThat(server.count(table)).isEqualTo(2);

    try (QwpCommitter restored = committer(settings)) {
      restored.commit(requests);
      restored.commit(requests);
    }

    assertThat(server.rows(table, "SELECT id FROM " + table + " ORDER BY id"))
        .containsExactly(List.of(0L), List.of(1L), List.of(2L));
  }

  @Test
  void anOutagePastTheTimeoutThrowsSoThatFlinkKeepsTheLog() {
    List<CommitRequest<PreparedLog>> requests = requests(1);
    try (FaultProxy proxy = FaultProxy.to(server);
        QwpCommitter cutOff =
            committer(TestSettings.of(proxy.url(), table, Duration.ofMillis(100)))) {
      proxy.refuse(true);

      assertThatThrownBy(() -> cutOff.commit(requests)).hasMessageContaining("within 100 ms");
    }
    try (QwpCommitter restored = committer(settings)) {
      restored.commit(requests);
    }

    assertThat(server.count(table)).isOne();
  }

  @Test
  void onlyItsOwnSinksWriterOnItsOwnThreadFindsIt() {
    try (QwpCommitter committer = committer(settings)) {
      assertThat(QwpCommitter.chained(settings)).isSameAs(committer);
      assertThat(QwpCommitter.chained(TestSettings.of(server.url(), table, Duration.ofMinutes(1))))
          .isNull();
      assertThat(
              CompletableFuture.supplyAsync(
                      () -> QwpCommitter.chained(settings), task -> new Thread(task).start())
                  .join())
          .isNull();
    }
    assertThat(QwpCommitter.chained(settings)).isNull();
  }
}
