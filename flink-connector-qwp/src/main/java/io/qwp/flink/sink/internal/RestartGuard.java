package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.UncheckpointedRun;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Fails a job without checkpoints permanently if a restart would store rows twice. It finds earlier
 * attempts in the ledger, because Flink's attempt number resets with a new JobMaster.
 */
final class RestartGuard {
  /** Null once the attempt is registered in the ledger, or if it need not be. */
  private @Nullable UncheckpointedRun run;

  private RestartGuard(@Nullable UncheckpointedRun run) {
    this.run = run;
  }

  /**
   * Throws if an earlier attempt may have committed.
   *
   * @param stampsIdentity whether a row that is written again is stored again
   * @param closeWriter runs before it throws
   */
  static RestartGuard check(
      SinkSettings<?> settings,
      JobSettings job,
      TaskPlace place,
      boolean stampsIdentity,
      Runnable closeWriter) {
    if (!settings.spec().exactlyOnce()
        || !stampsIdentity
        || job.mode() == JobSettings.Mode.CHECKPOINTED) {
      return new RestartGuard(null);
    }
    UncheckpointedRun run = new UncheckpointedRun(settings.spec(), place, settings.createdMillis());
    try {
      refuseUnless(run.isFirst());
    } catch (RuntimeException e) {
      closeWriter.run();
      throw e;
    }
    return new RestartGuard(run);
  }

  void beforeCommit() {
    if (run != null) {
      refuseUnless(run.enterAsFirst());
      run = null;
    }
  }

  private static void refuseUnless(boolean isFirst) {
    if (!isFirst) {
      throw new SuppressRestartsException(
          new IllegalStateException(
              "The job restarted without a checkpoint, and an earlier attempt may have committed"
                  + " rows that would now be stored twice. Remove them and run the job again. To"
                  + " let it restart, turn on checkpoints, declare a primary key, give a batch"
                  + " job 'sink.transaction-log.dir', or set 'sink.delivery-guarantee' = 'at-least-once'."));
    }
  }
}
