package io.qwp.client.error;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reports rows in a journal that will not be delivered. It is passed to listeners, and is not
 * thrown.
 */
public class DataLossException extends QwpException {
  private static final long serialVersionUID = 1L;

  /** Why the rows will not be delivered. */
  public enum Reason {
    /** The last record was incomplete or damaged, and was erased. */
    TORN_RECORD,
    /** Frames that the journal recorded as accepted are not on the disk. */
    MISSING_FRAMES,
    /** The journal ended in a transaction that was never committed. */
    UNCOMMITTED_TRANSACTION,
    /**
     * The server rejected rows from an orphaned journal. They are kept at {@link
     * #quarantinePath()}.
     */
    REJECTED,
    /**
     * A frame was damaged. The readable part of its transaction is kept at {@link
     * #quarantinePath()}.
     */
    DAMAGED_FRAME,
    /** Files were set aside unchanged, at {@link #quarantinePath()}. */
    QUARANTINED
  }

  private final Reason reason;
  private final String slot;
  private final @Nullable String quarantinePath;

  /** Reports a loss in the journal directory {@code slot}, of which no copy was kept. */
  public DataLossException(Reason reason, Path slot, String detail) {
    this(reason, slot, detail, null);
  }

  /** Reports a loss. If {@code quarantinePath} is not null, some of the data is kept there. */
  public DataLossException(Reason reason, Path slot, String detail, @Nullable Path quarantinePath) {
    super("journal " + slot + ": " + detail);
    this.reason = reason;
    this.slot = slot.toString();
    this.quarantinePath = quarantinePath == null ? null : quarantinePath.toString();
  }

  /** Reports rows that the server rejected while an orphaned journal was being drained. */
  public DataLossException(Path slot, RowsSetAsideException cause) {
    super("journal " + slot + ": " + cause.getMessage(), cause);
    this.reason = Reason.REJECTED;
    this.slot = slot.toString();
    this.quarantinePath = cause.path().toString();
  }

  /** Reports files that were set aside at {@code quarantinePath} because of {@code cause}. */
  public DataLossException(Path slot, Path quarantinePath, Throwable cause) {
    super(
        "journal %s: undelivered rows are set aside in %s: %s"
            .formatted(slot, quarantinePath, cause.getMessage()),
        cause);
    this.reason = Reason.QUARANTINED;
    this.slot = slot.toString();
    this.quarantinePath = quarantinePath.toString();
  }

  /** Returns what kind of data was given up, and why. */
  public Reason reason() {
    return reason;
  }

  /** Returns the directory of the journal that the rows were written to. */
  public Path slot() {
    return Path.of(slot);
  }

  /** Returns where the rows are now, if they were kept. */
  public Optional<Path> quarantinePath() {
    return Optional.ofNullable(quarantinePath).map(Path::of);
  }
}
