package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.Targets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Encodes elements into frames, and groups the frames into transactions below the server's row cap.
 */
public final class RowEncoder<T> {
  private static final int FRAME_BYTES = 1 << 20;

  private static final int MAX_TRANSACTION_SYMBOL_BYTES = 4 << 20;
  private static final int MAX_TRANSACTION_TABLES = 1000;

  private final WriteSpec<T> spec;
  private final RowSerializer<T> serializer;
  private final Framer framer;
  private final FrameOutput output;
  private final BadRows badRows;
  private final SymbolInterner symbols;
  private final OpenRowStamps stamps = new OpenRowStamps();
  private final FrameEncoder encoder;
  private final TableRouter<T> router;
  private final RowCollapser<T> collapser;
  private final @Nullable DeadLetters deadLetters;
  private final @Nullable TableAppender deadLetterTable;

  private final List<TableAppender> staged = new ArrayList<>();
  private final Set<String> transactionTables = new HashSet<>();
  private int stagedRows;
  private long stagedBytes;

  /** The rows that the transaction may still send; 0 while there is no transaction. */
  private long rowsLeft;

  private int maxFrameBytes;
  private int flushBytes;

  /** The staged bytes at which replaced rows are next dropped. */
  private long collapseBytes = FRAME_BYTES;

  /** Resolves the tables that are known in advance. */
  public RowEncoder(
      WriteSpec<T> spec, Targets targets, FrameOutput output, WriteListener listener) {
    this(spec, targets, new TransactionFramer(spec, targets), output, listener);
  }

  public RowEncoder(
      WriteSpec<T> spec,
      Targets targets,
      Framer framer,
      FrameOutput output,
      WriteListener listener) {
    this.spec = spec;
    this.framer = framer;
    symbols = framer.symbols();
    this.output = output;
    serializer = spec.serializer();
    badRows = new BadRows(spec, listener);
    encoder = framer.encoder();
    router =
        new TableRouter<>(spec, targets, symbols, stamps, new Losses(spec.lossyValues(), listener));
    collapser = new RowCollapser<>(spec);
    deadLetters =
        spec.badRows() == BadRowPolicy.DEAD_LETTER ? new DeadLetters(spec, targets) : null;
    deadLetterTable = deadLetters == null ? null : deadLetters.newAppender(symbols);
    readFrameLimit();
  }

  public void write(T element) {
    stamps.generate();
    append(element);
  }

  public void write(T element, long rowId, long clockMicros, long rowMicros) {
    stamps.use(rowId, clockMicros, rowMicros);
    append(element);
  }

  /** Applies the bad-row policy to a row that the server has rejected. */
  public void reportRejected(BadRow row) {
    stamps.generate();
    report(row);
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
    framer.endTransaction();
  }

  private void append(T element) {
    TableAppender table = null;
    try {
      table = router.route(element);
      fill(table, element);
      if (table.lacksColumns()) {
        fillWithNewColumns(table, element);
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
    if (table.collapses()) {
      collapser.add(table, element);
    }
    keepRow(table);
  }

  private void fill(TableAppender table, T element) {
    serializer.serialize(element, table);
    table.complete();
    int room = (int) Math.max(0, maxFrameBytes - table.bytesWithoutColumns());
    if (!encoder.fitsOpenRow(table.buffer(), room)) {
      throw new Refusal(
          "it is larger than the %d bytes that the server takes in one message"
              .formatted(maxFrameBytes));
    }
  }

  /** The row passed every check, so its new keys now get columns and the row is written again. */
  private void fillWithNewColumns(TableAppender table, T element) {
    List<Column> missing = table.missingColumns();
    table.cancelRow();
    router.addColumns(table, missing);
    fill(table, element);
    if (table.lacksColumns()) {
      throw table.tooManyColumns();
    }
  }

  private void keepRow(TableAppender table) {
    if (table.buffer().rowCount() == 0) {
      stage(table);
    }
    stagedBytes += table.keepRow();
    stagedRows++;
    if (table.takeColumnsChanged()) {
      output.addTable(table.target().table());
    }
    if (collapser.keyBytes() > 0 ? isFullOfKeys() : isFull()) {
      sendStaged();
      if (rowsLeft == 0
          || symbols.bytesFrom(0) > MAX_TRANSACTION_SYMBOL_BYTES
          || transactionTables.size() >= MAX_TRANSACTION_TABLES) {
        endTransaction();
      }
    }
  }

  private boolean isFull() {
    return stagedRows >= rowsLeft
        || stagedBytes + framer.unsentSymbolBytes() >= flushBytes
        || transactionTables.size() >= MAX_TRANSACTION_TABLES;
  }

  /** Rows that may still be replaced are held back until they reach the memory limit. */
  private boolean isFullOfKeys() {
    if (stagedBytes >= collapseBytes) {
      collapse();
      collapseBytes = Math.max(FRAME_BYTES, 2 * stagedBytes);
    }
    return stagedRows >= rowsLeft
        || stagedBytes + collapser.keyBytes() >= RowCollapser.MAX_BYTES
        || symbols.bytesFrom(0) > MAX_TRANSACTION_SYMBOL_BYTES
        || transactionTables.size() >= MAX_TRANSACTION_TABLES;
  }

  private void collapse() {
    collapser.collapse();
    stagedRows = 0;
    stagedBytes = 0;
    for (TableAppender table : staged) {
      stagedRows += table.buffer().rowCount();
      stagedBytes += table.measure();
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

    staged.add(table);
  }

  private void sendStaged() {
    if (collapser.keyBytes() > 0) {
      collapse();
    }
    output.addRows(stagedRows);
    List<TableBuffer> buffers = staged.stream().map(TableAppender::buffer).toList();
    framer.cut(buffers, maxFrameBytes, output::addFrame);
    rowsLeft -= stagedRows;
    router.trim(staged);
    clearStaged();
  }

  private void clearStaged() {
    staged.forEach(TableAppender::clear);
    staged.clear();
    collapser.clear();
    collapseBytes = FRAME_BYTES;
    stagedRows = 0;
    stagedBytes = 0;
  }

  private void readFrameLimit() {
    maxFrameBytes = framer.maxFrameBytes();
    flushBytes = Math.min(FRAME_BYTES, maxFrameBytes - maxFrameBytes / 8);
  }

  private void refuse(T element, Refusal refusal) {
    String table = router.nameOf(element);
    if (spec.badRows() == BadRowPolicy.FAIL) {
      throw badRows.failure(table, refusal);
    }
    String json = RowJson.of(BoxingRowWriter.valuesOf(element, serializer, spec.shape()));
    report(new BadRow(table, String.valueOf(refusal.getMessage()), json));
  }

  private void report(BadRow row) {
    badRows.report(row);
    if (deadLetters != null && deadLetterTable != null) {
      deadLetters.put(deadLetterTable, row, stamps.id(), stamps.micros(), maxFrameBytes);
      keepRow(deadLetterTable);
    }
  }
}
