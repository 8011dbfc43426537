package io.qwp.client.table.write.internal.commit;

import io.qwp.client.error.QwpException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.ingress.Replayer;
import io.qwp.client.ingress.internal.RowCap;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.internal.encode.BadRows;
import io.qwp.client.table.write.internal.encode.DeadLetters;
import io.qwp.client.table.write.internal.encode.TableAppender;
import io.qwp.client.table.write.internal.link.CommitGate;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.link.TryAgainException;
import io.qwp.client.table.write.internal.log.LogFiles;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.log.LogReader;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Commits one transaction from its log, without the rows that are stored already or that the server
 * rejects. It remembers the rejections from one attempt to the next.
 */
final class LogReplay {
  /** How often a transient rejection is retried before it counts as permanent. */
  private static final int MAX_TRANSIENT_REJECTIONS = 3;

  private final WriteSpec<?> spec;
  private final ServerLink link;
  private final BadRows badRows;
  private final LogManifest log;
  private final int transaction;
  private final @Nullable LogFiles files;
  private int rejections;
  private @Nullable RowSifter sifter;
  private boolean reachedCommit;

  LogReplay(
      WriteSpec<?> spec,
      ServerLink link,
      BadRows badRows,
      LogManifest log,
      int transaction,
      @Nullable LogFiles files) {
    this.spec = spec;
    this.link = link;
    this.badRows = badRows;
    this.log = log;
    this.transaction = transaction;
    this.files = files;
  }

  /** The positions of the rows that are known to be bad, and so will never be stored. */
  BitSet badPositions() {
    BitSet positions = new BitSet();
    if (sifter != null) {
      sifter.found().keySet().forEach(positions::set);
    }
    return positions;
  }

  /**
   * Returns once the transaction is acknowledged. After a retryable failure, call it again.
   *
   * @param stored the positions of the rows that must not be sent again
   */
  void attempt(BitSet stored, CommitGate gate) {
    reachedCommit = false;
    CommitGate confirming =
        connection -> {
          connection.roundTrip(link.replyTimeout());
          reachedCommit = true;
          gate.commit(connection);
        };
    try (LogReader reader = new LogReader(log, transaction, files)) {
      if (sifter == null) {
        try {
          send(reader, stored, confirming);
          return;
        } catch (QwpException e) {
          sifter = sifterAfter(e);
        }
      }
      sifter.run(reader, log.tables());
      BitSet skipped = badPositions();
      skipped.or(stored);
      sendRows(reader, skipped, sifter.found(), confirming);
      sifter.found().values().forEach(badRows::report);
    }
  }

  private void send(LogReader reader, BitSet stored, CommitGate gate) {
    long rows = log.transactions().get(transaction).rows();
    if (stored.cardinality() == rows) {
      return;
    }
    if (stored.isEmpty()) {
      IngressConnection connection = link.connections().open();
      try {
        if (rows < connection.maxUncommittedRows()) {
          new Replayer(reader, connection, RowCap.COMMIT_IN_PARTS).drain(link.replyTimeout());
          gate.commit(connection);
          return;
        }
      } finally {
        link.connections().close(connection);
      }
    }
    sendRows(reader, stored, Map.of(), gate);
  }

  /**
   * Decodes and sends the rows. This is slower than sending the frames, but it can leave rows out,
   * and can commit in parts below the server's row cap.
   */
  private void sendRows(
      LogReader reader, BitSet skipped, Map<Integer, BadRow> bad, CommitGate gate) {
    try (RowUpload upload = new RowUpload(link.connections())) {
      reader.forEachBlock(
          (block, first) -> {
            int end = first + block.rowCount();
            for (int from = skipped.nextClearBit(first); from < end; ) {
              makeRoom(upload, gate);
              int nextSkipped = skipped.nextSetBit(from);
              int to = nextSkipped < 0 ? end : Math.min(nextSkipped, end);
              int length = Math.min(to - from, upload.room());
              upload.send(block, from - first, from - first + length);
              from = skipped.nextClearBit(from + length);
            }
          });
      if (!bad.isEmpty() && spec.badRows() == BadRowPolicy.DEAD_LETTER) {
        DeadLetters letters = new DeadLetters(spec, link);
        bad.forEach(
            (position, row) -> {
              makeRoom(upload, gate);
              sendLetter(upload, letters, position, row);
            });
      }
      if (upload.holdsRows()) {
        upload.commit(gate);
      }
    }
  }

  private static void makeRoom(RowUpload upload, CommitGate gate) {
    if (upload.room() == 0) {
      upload.commit(gate);
    }
  }

  private void sendLetter(RowUpload upload, DeadLetters letters, int position, BadRow row) {
    if (Sql.sameName(row.table(), spec.deadLetterTable())) {
      throw new QwpException(
          "The dead-letter table '%s' refuses a row: %s".formatted(row.table(), row.reason()));
    }
    // The dead letter's id comes from the row's position in the log, so a repeated commit
    // writes the same one.
    String place = List.of(log.writer(), log.sequence(), transaction, position).toString();
    long id =
        UUID.nameUUIDFromBytes(place.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
    TableAppender letter = letters.newAppender(upload.symbols());
    letters.put(letter, row, id, log.createdMicros(), link.maxFrameBytes());
    letter.keepRow();
    upload.send(letter.buffer());
  }

  /** Rethrows the failure, unless individual rows caused it and the policy allows dropping them. */
  private RowSifter sifterAfter(QwpException failure) {
    if (!RowSifter.mayBlameRows(failure)) {
      throw failure;
    }
    if (failure.isRetryable()) {
      if (++rejections < MAX_TRANSIENT_REJECTIONS) {
        throw failure;
      }
      log.tableNames().forEach(table -> RowSifter.checkTakesRows(link, table));
    }
    if (spec.badRows() == BadRowPolicy.FAIL) {
      throw badRows.failure(log.tables(), failure);
    }
    RowSifter next = new RowSifter(link);
    if (reachedCommit) {
      sifter = next;
      throw new TryAgainException("some rows were committed before others were rejected");
    }
    return next;
  }
}
