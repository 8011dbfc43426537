package io.qwp.client.error;

import java.nio.file.Path;

/**
 * The server refused rows, and the journal has set them aside in a file. The sender goes on, and
 * delivers the other rows. The status and the server's words are those of the first row.
 */
public class RowsSetAsideException extends FrameRejectedException {
  private static final long serialVersionUID = 1L;

  private final FrameRejectedException first;
  private final long rowCount;
  private final String file;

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

  /** These rows and later ones as one failure, which names their directory. */
  public RowsSetAsideException plus(RowsSetAsideException later) {
    Path directory = later.path().resolveSibling("").normalize();
    return new RowsSetAsideException(first, rowCount + later.rowCount, directory);
  }

  public long rowCount() {
    return rowCount;
  }

  /** The file that holds the rows, or its directory if they are in several. */
  public Path path() {
    return Path.of(file);
  }
}
