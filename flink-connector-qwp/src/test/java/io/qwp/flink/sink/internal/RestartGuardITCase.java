package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.flink.sink.internal.JobSettings.Mode;
import io.qwp.testkit.QwpServer;
import java.time.Duration;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.junit.jupiter.api.Test;

class RestartGuardITCase {
  private final String job = QwpServer.uniqueTable("job").replace("_", "");
  private final SinkSettings<?> settings =
      TestSettings.of(QwpServer.shared().url(), "unused", Duration.ofMinutes(1));
  private int writersClosed;

  private RestartGuard attempt(int subtask, Mode mode, boolean generatesIds) {
    return RestartGuard.check(
        settings,
        new JobSettings(mode, null),
        new TaskPlace(job, "0", subtask, 2, 0),
        generatesIds,
        () -> writersClosed++);
  }

  private RestartGuard attempt(int subtask) {
    return attempt(subtask, Mode.BATCH, true);
  }

  @Test
  void aRestartAfterACommitFailsForGoodAndClosesItsWriter() {
    attempt(0).beforeCommit();

    assertThatThrownBy(() -> attempt(0))
        .isInstanceOf(SuppressRestartsException.class)
        .rootCause()
        .hasMessageContainingAll("stored twice", "turn on checkpoints");
    assertThat(writersClosed).isOne();
  }

  @Test
  void aRestartBeforeAnyCommitGoesOnAndStopsItsZombie() {
    RestartGuard zombie = attempt(0);
    RestartGuard successor = attempt(0);

    successor.beforeCommit();
    successor.beforeCommit();

    assertThatThrownBy(zombie::beforeCommit).isInstanceOf(SuppressRestartsException.class);
  }

  @Test
  void anotherSubtaskAKeyedTableAndACheckpointedJobAreNotRefused() {
    attempt(0).beforeCommit();

    assertThatCode(
            () -> {
              attempt(1).beforeCommit();
              attempt(0, Mode.BATCH, false).beforeCommit();
              attempt(0, Mode.CHECKPOINTED, true).beforeCommit();
            })
        .doesNotThrowAnyException();
  }
}
