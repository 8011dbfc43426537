package io.qwp.server.ingress;

import static java.util.Objects.requireNonNull;

import io.questdb.cairo.CairoException;
import io.questdb.cairo.ColumnType;
import io.questdb.cairo.TableToken;
import io.questdb.cairo.TableWriter;
import io.questdb.cairo.security.AllowAllSecurityContext;
import io.questdb.cairo.sql.TableRecordMetadata;
import io.questdb.cairo.wal.WalWriter;
import io.qwp.server.engine.Counters;
import io.qwp.server.engine.Node;
import io.qwp.server.ingress.Coercions.Appender;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection's WAL writer for one table. A block is appended whole or not at all. */
final class TableAppender implements AutoCloseable {
  private final Node node;
  private final TableToken token;
  private final WalWriter writer;
  private final BulkWriter bulk;
  private final Counters.Table counters;

  /** The table's live columns by writer index, as of {@link #structureVersion}. */
  private final Map<Integer, WalColumn> columns = new LinkedHashMap<>();

  private long structureVersion = -1;
  private long heldRows;
  private long unreportedSeqTxn = -1;

  TableAppender(Node node, TableToken token, BulkWriter bulk) {
    this.bulk = bulk;
    this.node = node;
    this.token = token;
    this.writer = node.engine().cairo().getWalWriter(token);
    this.counters = node.counters().table(token.getTableName());
  }

  /** Returns the table as it was named when this writer was opened. */
  TableToken token() {
    return token;
  }

  long heldRows() {
    return heldRows;
  }

  /** Returns the latest sequencer transaction since the previous call, or -1. */
  long takeSeqTxn() {
    long seqTxn = unreportedSeqTxn;
    unreportedSeqTxn = -1;
    return seqTxn;
  }

  /** Applies what others have changed in the table's structure or name. */
  void catchUp() {
    writer.goActive();
  }

  void append(Block block) {
    if (block.rows() == 0) {
      return;
    }
    block.columns().forEach(this::addIfMissing);
    Map<Integer, WireColumn> sources = bind(block);
    TableWriter.Row row = writer.newRowDeferTimestamp();
    refreshColumns(row);
    try {
      appendColumns(sources, block.rows());
    } catch (RuntimeException e) {
      row.cancel();
      throw e;
    }
    hold(heldRows + block.rows());
  }

  void commit() {
    if (heldRows > 0) {
      writer.commit();
      unreportedSeqTxn = WalAccess.lastSeqTxn(writer);
      counters.commits().incrementAndGet();
      hold(0);
    }
  }

  void rollback() {
    writer.rollback();
    hold(0);
  }

  @Override
  public void close() {
    try {
      writer.close();
    } finally {
      hold(0);
    }
  }

  private void hold(long rows) {
    counters.uncommittedRows().addAndGet(rows - heldRows);
    heldRows = rows;
  }

  private int indexOf(WireColumn column) {
    TableRecordMetadata metadata = writer.getMetadata();
    return column.name().isEmpty()
        ? metadata.getTimestampIndex()
        : metadata.getColumnIndexQuiet(column.name());
  }

  private void addIfMissing(WireColumn column) {
    if (indexOf(column) >= 0) {
      return;
    }
    if (!node.settings().autoCreate()) {
      throw Status.SCHEMA_MISMATCH.because(
          "new columns not allowed [column=" + column.name() + ']');
    }
    if (!NewTable.isValidColumnName(node.engine().cairo(), column.name())) {
      throw Status.SCHEMA_MISMATCH.because("invalid column name [column=" + column.name() + ']');
    }
    int type = NewTable.columnType(column);
    if (type == ColumnType.UNDEFINED) {
      return;
    }
    try {
      writer.addColumn(column.name(), type, AllowAllSecurityContext.INSTANCE);
      unreportedSeqTxn = WalAccess.lastSeqTxn(writer);
    } catch (CairoException e) {
      // Another connection may have added it a moment ago.
      if (indexOf(column) < 0) {
        throw e;
      }
    }
  }

  private Map<Integer, WireColumn> bind(Block block) {
    Map<Integer, WireColumn> sources = new LinkedHashMap<>();
    for (WireColumn column : block.columns()) {
      int index = indexOf(column);
      if (index >= 0 && sources.put(index, column) != null) {
        throw Status.SCHEMA_MISMATCH.because(
            "duplicate column [column=" + writer.getMetadata().getColumnName(index) + ']');
      }
    }
    return sources;
  }

  private void refreshColumns(TableWriter.Row row) {
    if (structureVersion != writer.getMetadataVersion()) {
      structureVersion = writer.getMetadataVersion();
      columns.clear();
      for (int index = 0; index < writer.getMetadata().getColumnCount(); index++) {
        if (writer.getMetadata().getColumnType(index) > 0) {
          columns.put(index, new WalColumn(writer, row, index, bulk));
        }
      }
    } else if (heldRows == 0) {
      columns.values().forEach(WalColumn::startTransaction);
    }
  }

  private void appendColumns(Map<Integer, WireColumn> sources, int rows) {
    int timestampIndex = writer.getMetadata().getTimestampIndex();
    columns.forEach(
        (index, target) -> {
          if (index != timestampIndex) {
            appendColumn(sources.get(index), target, rows);
          }
        });
    WalColumn target = requireNonNull(columns.get(timestampIndex));
    WireColumn source = sources.get(timestampIndex);
    if (source != null
        && !source.type().isTimestamp()
        && (source.type() != WireType.LONG || source.name().isEmpty())) {
      throw Coercions.mismatch(source, target);
    }
    DesignatedTimestamps.append(writer, target, source, rows);
  }

  private static void appendColumn(@Nullable WireColumn source, WalColumn target, int rows) {
    if (source == null) {
      for (int row = 0; row < rows; row++) {
        target.putNull();
      }
      return;
    }
    Appender appender = Coercions.appender(source, target);
    if (source.valueCount() < rows && Coercions.copiesWords(source, target)) {
      target.putWordsAmongNulls(source, rows);
      return;
    }
    int index = 0;
    for (int row = 0; row < rows; ) {
      int run = source.valuesFrom(row);
      if (run == 0) {
        target.putNull();
        row++;
      } else {
        appender.append(index, index + run);
        index += run;
        row += run;
      }
    }
  }
}
