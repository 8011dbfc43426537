package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.LogStorage;
import io.qwp.flink.sink.QwpSinkOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether an earlier attempt of a job without checkpoints may have committed. Such a job
 * starts its input over, and rows that get new ids would then be stored twice.
 *
 * <p>The first attempt leaves a token that says "nothing committed", and whichever attempt first
 * commits takes it away. The token is a file if there is a log directory, and otherwise is known
 * only to this process. A restart that finds none assumes the worst.
 */
final class RestartGuard {
  private static final Set<String> LOCAL_TOKENS = ConcurrentHashMap.newKeySet();

  private final LogStorage storage = new FlinkLogStorage();
  private final @Nullable String directory;
  private final String token;
  private final boolean mayRepeatRows;
  private boolean holdsToken;

  RestartGuard(SinkSettings<?> settings, JobSettings job, WriterInitContext context)
      throws IOException {
    TaskInfo task = context.getTaskInfo();
    directory = settings.logIn(job).directory();
    token =
        "v1-%s-%s-%d-of-%d.uncommitted"
            .formatted(
                context.getJobInfo().getJobId(),
                settings.sinkId(),
                task.getIndexOfThisSubtask(),
                task.getNumberOfParallelSubtasks());
    boolean needed = settings.spec().exactlyOnce() && job.mode() != JobSettings.Mode.CHECKPOINTED;
    if (needed && task.getAttemptNumber() == 0) {
      leaveToken();
    }
    holdsToken = needed && findToken();
    mayRepeatRows = needed && !holdsToken;
  }

  static RuntimeException refusal() {
    return new SuppressRestartsException(
        new IllegalStateException(
            ("The job restarted without a checkpoint, and an earlier attempt may have committed"
                    + " rows that would now be stored twice. Remove them and run the job again. To"
                    + " let it restart, turn on checkpoints, declare a primary key, give a batch"
                    + " job %s, or set %s = 'at-least-once'.")
                .formatted(
                    WriteSpecs.name(QwpSinkOptions.LOG_DIRECTORY),
                    WriteSpecs.name(QwpSinkOptions.DELIVERY_GUARANTEE))));
  }

  boolean mayRepeatRows() {
    return mayRepeatRows;
  }

  void beforeCommit() {
    if (!holdsToken) {
      return;
    }
    try {
      if (directory == null) {
        LOCAL_TOKENS.remove(token);
      } else {
        storage.delete(directory + "/" + token);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    holdsToken = false;
  }

  private void leaveToken() throws IOException {
    if (directory == null) {
      LOCAL_TOKENS.add(token);
    } else {
      storage.create(directory + "/" + token).close();
    }
  }

  private boolean findToken() throws IOException {
    return directory == null
        ? LOCAL_TOKENS.contains(token)
        : storage.list(directory).stream().anyMatch(file -> file.name().equals(token));
  }
}
