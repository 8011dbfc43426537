package io.qwp.client.table.write.internal.commit;

import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.internal.encode.RowJson;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogReader;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import io.qwp.client.types.QwpType;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that the server rejects. The server's error does not name a row, so this sends
 * ranges of rows without committing them. It halves the range after a rejection and doubles it
 * after a success. Each rejection costs a connection.
 */
final class RowSifter {
  private final ServerLink link;
  private final NavigableMap<Integer, BadRow> found = new TreeMap<>();

  /** The position in the transaction of the first row that has not been tried. */
  private int next;

  private int runLength = TableBuffer.MAX_BLOCK_ROWS;

  RowSifter(ServerLink link) {
    this.link = link;
  }

  /**
   * Whether individual rows could have caused the failure, as opposed to the server or the login.
   */
  static boolean mayBlameRows(QwpException failure) {
    return failure instanceof SizeLimitException
        || (failure instanceof FrameRejectedException rejection
            && (rejection.status() == ServerStatus.SCHEMA_MISMATCH
                || rejection.status() == ServerStatus.PARSE_ERROR
                || rejection.status() == ServerStatus.WRITE_ERROR));
  }

  /**
   * Throws if the table rejects even a row with only a timestamp, which is never committed. This
   * keeps an outage from being taken for bad rows.
   */
  static void checkTakesRows(ServerLink link, String table) {
    try (RowUpload upload = new RowUpload(link.connections())) {
      // A server with a row cap of one would commit the probe.
      if (upload.connection().maxUncommittedRows() > 1) {
        TableBuffer probe = new TableBuffer(table, upload.symbols());
        probe
            .column(TableBuffer.DESIGNATED_TIMESTAMP, QwpType.TIMESTAMP)
            .appendLong(System.currentTimeMillis() * 1000);
        probe.commitRow();
        upload.send(probe);
        upload.connection().roundTrip(link.replyTimeout());
      }
    }
  }

  /** The bad rows so far, by their position in the transaction. */
  NavigableMap<Integer, BadRow> found() {
    return found;
  }

  /** After a retryable failure, call it again: it goes on from where it was. */
  void run(LogReader reader, List<LoggedTable> tables) {
    try (RowUpload upload = new RowUpload(link.connections())) {
      reader.forEachBlock((block, first) -> sift(upload, block, first, tables));
    }
  }

  private void sift(RowUpload upload, TableBlock block, int first, List<LoggedTable> tables) {
    while (next - first < block.rowCount()) {
      if (upload.room() == 0) {
        upload.discard();
      }
      int row = next - first;
      int length = Math.min(Math.min(runLength, upload.room()), block.rowCount() - row);
      QwpException rejection = tryRun(upload, block, row, length);
      if (rejection != null && length == 1 && rejection.isRetryable()) {
        checkTakesRows(link, block.name());
        rejection = tryRun(upload, block, row, length);
      }
      if (rejection == null) {
        next += length;
        runLength = Math.min(2 * runLength, TableBuffer.MAX_BLOCK_ROWS);
      } else if (length > 1) {
        runLength = length / 2;
      } else {
        String reason = String.valueOf(rejection.getMessage());
        found.put(next++, new BadRow(block.name(), reason, RowJson.of(block, row, tables)));
      }
    }
  }

  /** Returns why the run was rejected, or null if the server took it. */
  private @Nullable QwpException tryRun(RowUpload upload, TableBlock block, int row, int length) {
    try {
      upload.send(block, row, row + length);
      upload.connection().roundTrip(link.replyTimeout());
      return null;
    } catch (QwpException e) {
      upload.discard();
      if (mayBlameRows(e)) {
        return e;
      }
      throw e;
    }
  }
}
