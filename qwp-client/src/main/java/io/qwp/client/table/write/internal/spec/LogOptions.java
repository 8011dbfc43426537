package io.qwp.client.table.write.internal.spec;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where transaction logs are kept, and for how long.
 *
 * @param directory a path of the {@code LogStorage}; null keeps every log in its {@code
 *     PreparedLog}
 * @param maxInlineBytes the largest log that a {@code PreparedLog} holds itself
 * @param retention how long a committed log is kept, in case the server loses its rows
 * @param ignoreMissing whether the job may go on without the rows of a log that is gone
 */
public record LogOptions(
    @Nullable String directory, int maxInlineBytes, Duration retention, boolean ignoreMissing)
    implements Serializable {
  /** Longer than Linux takes to write a changed file back to disk. */
  public static final Duration DEFAULT_RETENTION = Duration.ofMinutes(2);

  public static final LogOptions IN_MEMORY =
      new LogOptions(null, Integer.MAX_VALUE, DEFAULT_RETENTION, false);
}
