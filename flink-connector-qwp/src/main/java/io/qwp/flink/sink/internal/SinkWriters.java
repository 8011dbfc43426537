package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.log.PreparedLog;
import java.util.Collection;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Chooses the writer that suits the guarantee and the job. */
@Internal
public final class SinkWriters {
  private SinkWriters() {}

  public static <T> QwpWriter<T> create(
      SinkSettings<T> settings,
      JobSettings job,
      WriterInitContext context,
      Collection<PreparedLog> state) {
    // A batch job's one log needs a directory, and a stream's logs need checkpoints.
    boolean canLog =
        job.mode() == JobSettings.Mode.CHECKPOINTED
            || (job.mode() == JobSettings.Mode.BATCH && settings.logIn(job).directory() != null);
    if (settings.spec().exactlyOnce() && canLog) {
      JobSettings.checkFlinkVersion();
      return new TwoPhaseWriter<>(settings, job, context, state);
    }
    return new WriteThroughWriter<>(settings, job, context);
  }
}
