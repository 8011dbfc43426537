package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.LogWriter;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.WriteListener;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Logs rows, and hands the committer one log for each checkpoint. */
final class TwoPhaseWriter<T> implements QwpWriter<T> {
  private final ChangeFilter<T> changes;
  private final WriterMetrics metrics;
  private final LogWriter<T> log;
  private final RestartGuard restarts;

  TwoPhaseWriter(
      SinkSettings<T> settings,
      JobSettings job,
      WriterInitContext context,
      Collection<PreparedLog> state) {

    metrics = new WriterMetrics(context.metricGroup(), WriteListener.NONE);
    TaskPlace place = settings.placeOf(context, context.metricGroup());
    QwpCommitter committer = QwpCommitter.chained(settings);
    log =
        committer != null
            ? LogWriter.openBeside(committer.logs(), settings.spec(), place, metrics)
            : LogWriter.open(
                settings.spec(), place, new FlinkLogStorage(), settings.logIn(job), metrics);
    log.inherit(state);
    changes = new ChangeFilter<>(settings, context, log::write);
    restarts = RestartGuard.check(settings, job, place, log.stampsIdentity(), log::close);
  }

  @Override
  public void write(T element, Context context) {
    changes.write(element, context);
  }

  @Override
  public void flush(boolean endOfInput) {
    // prepareCommit follows at once.
    changes.settle();
  }

  @Override
  public Collection<PreparedLog> prepareCommit() {
    long start = System.nanoTime();
    List<PreparedLog> prepared = log.prepare();
    metrics.onSent(start);
    if (!prepared.isEmpty()) {
      restarts.beforeCommit();
    }
    return prepared;
  }

  @Override
  public List<PreparedLog> snapshotState(long checkpointId) {
    return log.state();
  }

  @Override
  public void close() {
    changes.close();
    log.close();
  }
}
