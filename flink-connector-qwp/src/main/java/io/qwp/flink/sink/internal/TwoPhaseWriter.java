package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.LogWriter;
import io.qwp.client.table.write.PreparedLog;
import io.qwp.client.table.write.WriteListener;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Logs rows, and hands the committer one log for each checkpoint. */
final class TwoPhaseWriter<T> implements CommittingSinkWriter<T, PreparedLog> {
  private final ChangeFilter changes;
  private final WriterMetrics metrics;
  private final LogWriter<T> log;
  private final RestartGuard restarts;

  TwoPhaseWriter(SinkSettings<T> settings, JobSettings job, WriterInitContext context)
      throws IOException {
    changes = new ChangeFilter(settings);
    metrics = new WriterMetrics(context.metricGroup(), WriteListener.NONE);
    restarts = new RestartGuard(settings, job, context);
    QwpCommitter committer = QwpCommitter.chained(settings);
    log =
        committer != null
            ? LogWriter.openBeside(committer.logs(), settings.spec(), metrics)
            : LogWriter.open(settings.spec(), new FlinkLogStorage(), settings.logIn(job), metrics);
    if (restarts.mayRepeatRows() && log.stampsIdentity()) {
      log.close();
      throw RestartGuard.refusal();
    }
  }

  @Override
  public void write(T element, Context context) {
    if (changes.isWritten(element)) {
      log.write(element);
    }
  }

  @Override
  public void flush(boolean endOfInput) {
    // prepareCommit follows at once.
  }

  @Override
  public Collection<PreparedLog> prepareCommit() {
    long start = System.nanoTime();
    List<PreparedLog> prepared = log.prepare().stream().toList();
    metrics.onSent(start);
    restarts.beforeCommit();
    return prepared;
  }

  @Override
  public void close() {
    log.close();
  }
}
