package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.LogCommitter;
import io.qwp.client.table.write.internal.log.PreparedLog;
import java.util.Collection;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.jspecify.annotations.Nullable;

/**
 * Commits the logs of completed checkpoints. It retries inside {@link #commit} and then throws. It
 * uses neither {@code retryLater}, which gives only a few immediate retries, nor the failure
 * signals, which drop the rows.
 *
 * <p>Flink opens a chain's operators from tail to head on the task thread. So the committer
 * registers in a thread local, and a writer that finds its sink's committer there is chained to it
 * and shares its connections.
 */
@Internal
public final class QwpCommitter implements Committer<PreparedLog> {
  private static final ThreadLocal<@Nullable QwpCommitter> ANNOUNCED = new ThreadLocal<>();

  private final SinkSettings<?> settings;
  private final JobSettings job;
  private final CommitterInitContext context;
  private @Nullable LogCommitter logs;

  public QwpCommitter(SinkSettings<?> settings, JobSettings job, CommitterInitContext context) {
    this.settings = settings;
    this.job = job;
    this.context = context;
    ANNOUNCED.set(this);
  }

  /** The sink's committer, if it is chained to the calling operator. */
  static @Nullable QwpCommitter chained(SinkSettings<?> settings) {
    QwpCommitter committer = ANNOUNCED.get();
    return committer != null && committer.settings.sinkId().equals(settings.sinkId())
        ? committer
        : null;
  }

  /**
   * Created on first use, since a sink that commits in its writer needs this only for restored
   * logs.
   */
  LogCommitter logs() {
    if (logs == null) {
      logs =
          new LogCommitter(
              settings.spec(),
              settings.placeOf(context, context.metricGroup()),
              new FlinkLogStorage(),
              settings.logIn(job),
              settings.maxOpenTransactionsAt(context.getTaskInfo().getNumberOfParallelSubtasks()),
              new CommitMetrics(context.metricGroup()));
    }
    return logs;
  }

  @Override
  public void commit(Collection<CommitRequest<PreparedLog>> requests) {
    for (CommitRequest<PreparedLog> request : requests) {
      logs().commit(request.getCommittable());
    }
  }

  @Override
  public void close() {
    ANNOUNCED.remove();
    if (logs != null) {
      logs.close();
    }
  }
}
