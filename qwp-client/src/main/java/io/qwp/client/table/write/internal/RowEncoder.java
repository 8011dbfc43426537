package io.qwp.client.table.write.internal;

import io.qwp.client.codec.FrameCutter;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.config.Keys;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.WriteListener;
import io.qwp.client.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns elements into frames, and groups those into transactions that a server can hold. */
public final class RowEncoder<T> {
  private static final int FRAME_BYTES = 1 << 20;

  /** A dictionary up to this size goes on into the next transaction, and so can its connection. */
  private static final int MAX_CARRIED_SYMBOL_BYTES = 64 << 10;

  private static final int MAX_TRANSACTION_SYMBOL_BYTES = 4 << 20;
  private static final int MAX_TRANSACTION_TABLES = 1000;

  private final WriteSpec<T> spec;
  private final RowSerializer<T> serializer;
  private final Targets targets;
  private final FrameOutput output;
  private final BadRows badRows;
  private final SymbolInterner symbols = new SymbolInterner();
  private final OpenRowStamps stamps = new OpenRowStamps();
  private final FrameEncoder encoder;
  private final TableRouter<T> router;
  private final @Nullable DeadLetters deadLetters;
  private final @Nullable TableAppender deadLetterTable;

  private final List<TableAppender> staged = new ArrayList<>();
  private final Set<String> transactionTables = new HashSet<>();
  private int stagedRows;
  private long stagedBytes;
  private int sentSymbols;

  /** The rows that the transaction may still send; 0 while there is no transaction. */
  private long rowsLeft;

  private int maxFrameBytes;
  private int flushBytes;

  /** Resolves the tables that are known in advance. */
  public RowEncoder(
      WriteSpec<T> spec, Targets targets, FrameOutput output, WriteListener listener) {
    this.spec = spec;
    this.targets = targets;
    this.output = output;
    serializer = spec.serializer();
    badRows = new BadRows(spec, listener);
    encoder = new FrameEncoder(true, spec.connection().get(Keys.GORILLA));
    router = new TableRouter<>(spec, targets, symbols, stamps);
    deadLetters =
        spec.badRows() == BadRowPolicy.DEAD_LETTER ? new DeadLetters(spec, targets) : null;
    deadLetterTable = deadLetters == null ? null : deadLetters.newAppender(symbols);
    readFrameLimit();
  }

  public void write(T element) {
    stamps.generate();
    append(element);
  }

  public void write(T element, long rowId, long epochMicros) {
    stamps.use(rowId, epochMicros);
    append(element);
  }

  public boolean stampsIdentity() {
    return router.stampsIdentity();
  }

  /** About how many bytes are not yet in a frame. */
  public long stagedBytes() {
    return stagedBytes;
  }

  /** Sends what is staged, and ends the transaction if there is one. */
  public void endTransaction() {
    if (stagedRows > 0) {
      sendStaged();
    }
    if (!transactionTables.isEmpty()) {
      output.endTransaction();
    }
    reset();
  }

  /** Forgets the staged rows and the transaction. */
  public void reset() {
    clearStaged();
    transactionTables.clear();
    rowsLeft = 0;
    sentSymbols = 0;
    if (symbols.bytesFrom(0) > MAX_CARRIED_SYMBOL_BYTES) {
      symbols.clear();
    }
  }

  private void append(T element) {
    TableAppender table = null;
    try {
      table = router.route(element);
      serializer.serialize(element, table);
      table.complete();
      if (!encoder.fitsOpenRow(table.buffer(), maxFrameBytes)) {
        throw new Refusal(
            "it is larger than the %d bytes that the server takes in one message"
                .formatted(maxFrameBytes),
            false);
      }
    } catch (RuntimeException e) {
      if (table != null) {
        table.cancelRow();
      }
      if (!(e instanceof Refusal refusal)) {
        throw e;
      }
      refuse(element, refusal);
      return;
    }
    keepRow(table);
  }

  private void keepRow(TableAppender table) {
    if (table.buffer().rowCount() == 0) {
      stage(table);
    }
    stagedBytes += table.keepRow();
    if (++stagedRows >= rowsLeft || stagedBytes + symbols.bytesFrom(sentSymbols) >= flushBytes) {
      sendStaged();
      if (rowsLeft == 0 || symbols.bytesFrom(0) > MAX_TRANSACTION_SYMBOL_BYTES) {
        endTransaction();
      }
    }
  }

  private void stage(TableAppender table) {
    if (transactionTables.isEmpty()) {
      rowsLeft = output.beginTransaction(symbols.entries());
      readFrameLimit();
    }
    if (transactionTables.add(table.target().name())) {
      output.addTable(table.target().table());
    }
    if (transactionTables.size() >= MAX_TRANSACTION_TABLES) {
      rowsLeft = stagedRows + 1L;
    }
    staged.add(table);
  }

  private void sendStaged() {
    output.addRows(stagedRows);
    List<TableBuffer> buffers = staged.stream().map(TableAppender::buffer).toList();
    new FrameCutter(encoder).cut(buffers, sentSymbols, maxFrameBytes, true, output::addFrame);
    sentSymbols = symbols.size();
    rowsLeft -= stagedRows;
    router.trim(staged);
    clearStaged();
  }

  private void clearStaged() {
    staged.forEach(TableAppender::clear);
    staged.clear();
    stagedRows = 0;
    stagedBytes = 0;
  }

  private void readFrameLimit() {
    maxFrameBytes = targets.maxFrameBytes();
    flushBytes = Math.min(FRAME_BYTES, maxFrameBytes - maxFrameBytes / 8);
  }

  private void refuse(T element, Refusal refusal) {
    String table = router.nameOf(element);
    if (spec.badRows() == BadRowPolicy.FAIL) {
      throw badRows.failure(table, refusal);
    }
    String json = RowJson.of(BoxingRowWriter.valuesOf(element, serializer, spec.shape().fields()));
    BadRow row = new BadRow(table, String.valueOf(refusal.getMessage()), json);
    badRows.report(row);
    if (deadLetters != null && deadLetterTable != null) {
      deadLetters.put(deadLetterTable, row, stamps.id(), stamps.micros(), maxFrameBytes);
      keepRow(deadLetterTable);
    }
  }
}
