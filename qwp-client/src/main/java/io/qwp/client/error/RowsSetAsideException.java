package io.qwp.client.error;

import java.nio.file.Path;

/**
 * The server rejected some rows, and the journal has moved them to a file. The sender continues to
 * deliver the other rows. The status and the server's message are those of the first rejected row.
 */
public class RowsSetAsideException extends FrameRejectedException {
  private static final long serialVersionUID = 1L;

  private final FrameRejectedException first;
  private final long rowCount;
  private final String file;

  /**
   * Creates the exception from the first rejection, the number of rows, and the file that now holds
   * them.
   */
  public RowsSetAsideException(FrameRejectedException first, long rowCount, Path file) {
    super(
        "%s set aside in %s, from where Journals.readRejected reads them: %s"
            .formatted(
                rowCount == 1 ? "1 row is" : rowCount + " rows are", file, first.causeText()),
        first);
    this.first = first;
    this.rowCount = rowCount;
    this.file = file.toString();
  }

  /**
   * Combines this exception with a later one. The result counts the rows of both, and names their
   * directory.
   */
  public RowsSetAsideException plus(RowsSetAsideException later) {
    Path directory = later.path().resolveSibling("").normalize();
    return new RowsSetAsideException(first, rowCount + later.rowCount, directory);
  }

  /** Returns how many rows were set aside. */
  public long rowCount() {
    return rowCount;
  }

  /** Returns the file that holds the rows, or the directory if they are in several files. */
  public Path path() {
    return Path.of(file);
  }
}
