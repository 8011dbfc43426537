package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.ledger.WriterId;

/**
 * Identifies where in a job a writer or committer runs, so that a later attempt can recognize the
 * logs of the attempts that it replaces. The two names hold only letters and digits.
 *
 * @param job the same for every attempt of one sink in one job, and different for any other job
 * @param operator distinguishes the writers if the job uses one sink twice
 * @param restoredCheckpoint the checkpoint from which this attempt started, or 0
 */
public record TaskPlace(
    String job, String operator, int subtask, int parallelism, long restoredCheckpoint) {
  /** The place of a writer that is never restarted. */
  public static TaskPlace alone() {
    return new TaskPlace(WriterId.randomName(), "0", 0, 1, 0);
  }

  /** Whether the writer belongs to the job's current attempt, and was not restored from state. */
  public boolean isBeside(WriterId writer) {
    return writer.job().equals(job) && writer.restoredCheckpoint() >= restoredCheckpoint;
  }

  public WriterId newWriter() {
    return WriterId.create(job, operator, subtask, parallelism, restoredCheckpoint);
  }
}
