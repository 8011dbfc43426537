package io.qwp.client.table.write.internal;

import io.qwp.client.QwpSender;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameReader;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBlock;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.WriteListener;
import io.qwp.client.table.write.WriteSpec;
import io.qwp.client.types.QwpType;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;

/** Hands the rows of frames to a sender, which has a dictionary and frame sizes of its own. */
public final class SenderOutput implements FrameOutput {
  private final WriteSpec<?> spec;
  private final QwpSender sender;
  private final WriteListener listener;
  private final BadRows badRows;
  private final Map<String, LoggedTable> tables = new HashMap<>();
  private FrameReader reader = new FrameReader(new SymbolList());
  private long bytes;

  public SenderOutput(WriteSpec<?> spec, QwpSender sender, WriteListener listener) {
    this.spec = spec;
    this.sender = sender;
    this.listener = listener;
    badRows = new BadRows(spec, listener);
  }

  /** Since the last flush. */
  public long bytes() {
    return bytes;
  }

  public void flush() {
    sender.flush();
    bytes = 0;
  }

  @Override
  public long beginTransaction(SymbolList symbols) {
    reader = new FrameReader(symbols);
    return Long.MAX_VALUE;
  }

  @Override
  public void addTable(LoggedTable table) {
    tables.put(table.definition().name(), table);
  }

  @Override
  public void addRows(int rows) {
    listener.onRowsLogged(rows, 0);
  }

  @Override
  public void addFrame(Frame frame) {
    bytes += frame.length();
    listener.onRowsLogged(0, frame.length());
    for (TableBlock block : reader.tables(frame)) {
      for (int row = 0; row < block.rowCount(); row++) {
        try {
          send(block, row);
        } catch (SizeLimitException e) {
          refuse(block, row, e);
        }
      }
    }
  }

  @Override
  public void endTransaction() {
    tables.clear();
  }

  private void send(TableBlock block, int row) {
    sender.table(block.name());
    long timestamp = 0;
    ChronoUnit unit = ChronoUnit.MICROS;
    for (ColumnView column : block.columns()) {
      if (column.name().isEmpty()) {
        timestamp = column.getLong(row);
        unit = column.type() == QwpType.TIMESTAMP ? ChronoUnit.MICROS : ChronoUnit.NANOS;
      } else if (!column.isNull(row)) {
        // As a count, since an Instant would choose its own unit.
        boolean isTime = column.type().isTimestamp();
        sender.column(
            column.name(), column.type(), isTime ? column.getLong(row) : column.getObject(row));
      }
    }
    sender.at(timestamp, unit);
  }

  private void refuse(TableBlock block, int row, SizeLimitException tooLarge) {
    if (tooLarge.limit() != SizeLimitException.Limit.ROW) {
      throw tooLarge;
    }
    String reason = String.valueOf(tooLarge.getMessage());
    if (spec.badRows() != BadRowPolicy.SKIP) {
      throw badRows.failure(block.name(), new Refusal(reason, false));
    }
    badRows.report(new BadRow(block.name(), reason, RowJson.of(block, row, tables.values())));
  }
}
