package io.qwp.client.table.write.internal;

import io.qwp.client.codec.FrameCutter;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.FrameReader;
import io.qwp.client.codec.RowCopier;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBlock;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.WriteSpec;
import io.qwp.client.types.QwpType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Stores a rejected transaction without its bad rows. The server does not say which row it minds,
 * so this commits runs of rows in order, halving a run that is rejected and doubling after one that
 * is not. Each rejection costs a connection.
 */
final class RowSifter {
  private final WriteSpec<?> spec;
  private final ServerLink link;
  private final BadRows badRows;
  private final LogManifest log;
  private final int transaction;
  private final LogReader reader;
  private final FrameReader decoder;
  private final FrameCutter cutter = new FrameCutter(new FrameEncoder());
  private final @Nullable DeadLetters deadLetters;

  /** The first row that is not settled. */
  private int frame;

  private int block;
  private int row;
  private int runLength = TableBuffer.MAX_BLOCK_ROWS;

  private final SymbolInterner symbols = new SymbolInterner();
  private @Nullable IngressConnection connection;
  private int sentSymbols;

  RowSifter(
      WriteSpec<?> spec,
      ServerLink link,
      BadRows badRows,
      LogManifest log,
      int transaction,
      LogReader reader) {
    this.spec = spec;
    this.link = link;
    this.badRows = badRows;
    this.log = log;
    this.transaction = transaction;
    this.reader = reader;
    decoder = new FrameReader(reader.symbols());
    deadLetters = spec.badRows() == BadRowPolicy.DEAD_LETTER ? new DeadLetters(spec, link) : null;
    link.server().closeQueries();
  }

  /**
   * Throws if the table refuses even a row with nothing but a timestamp, which is then withdrawn.
   * Good rows must not be dropped for what is an outage.
   */
  static void checkTakesRows(ServerLink link, String table) {
    TableBuffer probe = new TableBuffer(table, new SymbolInterner());
    probe
        .column(TableBuffer.DESIGNATED_TIMESTAMP, QwpType.TIMESTAMP)
        .appendLong(System.currentTimeMillis() * 1000);
    probe.commitRow();
    IngressConnection connection = link.connect();
    try {
      // A server that commits at one row would keep the probe.
      if (connection.maxUncommittedRows() > 1) {
        connection.send(new FrameEncoder().encode(probe, 0, true), probe.symbols().entries());
        connection.roundTrip(link.replyTimeout());
      }
    } finally {
      connection.abort();
    }
  }

  /** After a retryable failure, call it again. */
  void run() {
    try {
      for (; frame < reader.frames(); frame++, block = 0) {
        List<TableBlock> blocks = decoder.tables(reader.frame(frame));
        for (; block < blocks.size(); block++, row = 0) {
          sift(blocks.get(block));
        }
      }
    } finally {
      disconnect();
    }
  }

  private void sift(TableBlock rows) {
    while (row < rows.rowCount()) {
      int length = Math.min(runLength, rows.rowCount() - row);
      QwpException rejection = tryRun(rows, length);
      if (rejection != null && length == 1 && rejection.isRetryable()) {
        checkTakesRows(link, rows.name());
        rejection = tryRun(rows, length);
      }
      if (rejection == null) {
        row += length;
        runLength = Math.min(2 * runLength, TableBuffer.MAX_BLOCK_ROWS);
      } else if (length > 1) {
        runLength = length / 2;
      } else {
        refuse(rows, rejection);
        row++;
      }
    }
  }

  /** Returns why the run was rejected, or null if it is committed. */
  private @Nullable QwpException tryRun(TableBlock rows, int length) {
    TableBuffer run = new TableBuffer(rows.name(), symbols);
    RowCopier.copy(rows, row, row + length, run);
    try {
      commit(run);
      return null;
    } catch (QwpException e) {
      disconnect();
      if (LogReplay.mayBlameRows(e)) {
        return e;
      }
      throw e;
    }
  }

  private void commit(TableBuffer rows) {
    IngressConnection socket = connection != null ? connection : link.connect();
    connection = socket;
    cutter.cut(
        List.of(rows),
        sentSymbols,
        socket.maxFrameBytes(),
        true,
        part -> {
          if (part.length() > socket.maxFrameBytes()) {
            throw new SizeLimitException(
                SizeLimitException.Limit.ROW,
                "it is larger than the %d bytes that the server takes in one message"
                    .formatted(socket.maxFrameBytes()));
          }
          socket.send(part, symbols.entries());
        });
    sentSymbols = symbols.size();
    socket.awaitAcknowledged(socket.commit(), link.replyTimeout());
  }

  private void disconnect() {
    if (connection != null) {
      connection.abort();
      connection = null;
    }
    symbols.clear();
    sentSymbols = 0;
  }

  private void refuse(TableBlock rows, QwpException rejection) {
    if (deadLetters != null && Sql.sameName(rows.name(), spec.deadLetterTable())) {
      throw new QwpException(
          "The dead-letter table '%s' refuses a row: %s"
              .formatted(rows.name(), rejection.getMessage()),
          rejection);
    }
    BadRow bad =
        new BadRow(
            rows.name(),
            String.valueOf(rejection.getMessage()),
            RowJson.of(rows, row, log.tables()));
    if (deadLetters != null) {
      // The row's place in the log names the letter, so a repeated commit repeats it exactly.
      String place =
          List.of(log.writerId(), log.sequence(), transaction, frame, block, row).toString();
      long id =
          UUID.nameUUIDFromBytes(place.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
      TableAppender letters = deadLetters.newAppender(symbols);
      deadLetters.put(letters, bad, id, log.createdMicros(), link.maxFrameBytes());
      letters.keepRow();
      commit(letters.buffer());
    }
    badRows.report(bad);
  }
}
