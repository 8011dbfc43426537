package io.qwp.client.table.write.internal.commit;

import io.qwp.client.table.write.internal.ledger.WriterId;

/**
 * Where in a job a writer or a committer runs. It lets a later attempt recognize the logs of the
 * attempts that it replaces. The two names hold only letters and digits.
 *
 * @param job the same for every attempt of one sink in one job, and different for any other job
 * @param operator tells the writers of one sink apart if the job uses the sink twice
 * @param restoredCheckpoint the checkpoint from which this attempt started, or 0
 */
public record TaskPlace(
    String job, String operator, int subtask, int parallelism, long restoredCheckpoint) {
  /** For a writer that no other attempt replaces. */
  public static TaskPlace alone() {
    return new TaskPlace(WriterId.randomName(), "0", 0, 1, 0);
  }

  /** Whether the writer is of the job's present attempt, rather than restored from its state. */
  public boolean isBeside(WriterId writer) {
    return writer.job().equals(job) && writer.restoredCheckpoint() >= restoredCheckpoint;
  }

  public WriterId newWriter() {
    return WriterId.create(job, operator, subtask, parallelism, restoredCheckpoint);
  }
}
