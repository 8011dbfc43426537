package io.qwp.client.codec.internal.frames;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a batch as frames that each stay within a size limit, splitting between rows.
 *
 * <p>A single row or symbol that exceeds the limit cannot be split, and becomes an oversized frame
 * of its own. Each frame is valid only during the callback that receives it.
 */
public final class FrameCutter {
  private final FrameEncoder encoder;

  public FrameCutter(FrameEncoder encoder) {
    this.encoder = encoder;
  }

  /**
   * Encodes the tables, together with their symbols from id {@code symbolStart} on. The tables must
   * be non-empty and share one interner. All frames but the last are deferred, so the batch commits
   * once.
   */
  public void cut(
      List<TableBuffer> tables,
      int symbolStart,
      int maxFrameBytes,
      boolean deferred,
      Consumer<Frame> frames) {
    Frame whole = encodeWhole(tables, symbolStart, maxFrameBytes, deferred);
    if (whole != null) {
      frames.accept(whole);
    } else {
      split(tables, symbolStart, maxFrameBytes, deferred, frames);
    }
  }

  /** The same frames as a list, which is valid until the encoder's next use. */
  public List<Frame> cut(
      List<TableBuffer> tables, int symbolStart, int maxFrameBytes, boolean deferred) {
    Frame whole = encodeWhole(tables, symbolStart, maxFrameBytes, deferred);
    if (whole != null) {
      return List.of(whole);
    }
    List<Frame> frames = new ArrayList<>();
    split(tables, symbolStart, maxFrameBytes, deferred, frame -> frames.add(frame.copy()));
    return frames;
  }

  /** Encodes a table as frames that each commit by themselves, as datagrams must. */
  public void cutRows(TableBuffer table, int maxFrameBytes, Consumer<Frame> frames) {
    cutTable(table, maxFrameBytes, false, false, frames);
  }

  /** Encodes a range of symbols as deferred frames with no rows. */
  public void cutSymbols(
      SymbolList symbols, int from, int to, int maxFrameBytes, Consumer<Frame> frames) {
    int room = maxFrameBytes - FrameEncoder.OVERHEAD;
    for (int start = from; start < to; ) {
      int end = start + 1;
      while (end < to && symbols.byteSize(start, end + 1) <= room) {
        end++;
      }
      encoder.begin(true, symbols, start, end);
      frames.accept(encoder.finish());
      start = end;
    }
  }

  private @Nullable Frame encodeWhole(
      List<TableBuffer> tables, int symbolStart, int maxFrameBytes, boolean deferred) {
    if (tables.size() > FrameEncoder.MAX_TABLES / 2) {
      return null;
    }
    SymbolInterner symbols = tables.get(0).symbols();
    encoder.begin(deferred, symbols.entries(), symbolStart, symbols.size());
    for (TableBuffer table : tables) {
      encoder.addRows(table, 0, table.rowCount());
    }
    Frame whole = encoder.finish();
    return whole.length() <= maxFrameBytes ? whole : null;
  }

  private void split(
      List<TableBuffer> tables,
      int symbolStart,
      int maxFrameBytes,
      boolean deferred,
      Consumer<Frame> frames) {
    SymbolInterner symbols = tables.get(0).symbols();
    if (encoder.deltaSymbols()) {
      cutSymbols(symbols.entries(), symbolStart, symbols.size(), maxFrameBytes, frames);
    }
    for (int i = 0; i < tables.size(); i++) {
      cutTable(tables.get(i), maxFrameBytes, true, deferred || i < tables.size() - 1, frames);
    }
  }

  private void cutTable(
      TableBuffer table,
      int maxFrameBytes,
      boolean deferInner,
      boolean deferLast,
      Consumer<Frame> frames) {
    SymbolInterner symbols = table.symbols();
    int total = table.rowCount();
    long guess = Math.max(1, (long) total * maxFrameBytes / table.size());
    for (int from = 0; from < total; ) {
      int rows = (int) Math.min(guess, total - from);
      boolean deferred = from + rows == total ? deferLast : deferInner;
      encoder.begin(deferred, symbols.entries(), symbols.size(), symbols.size());
      encoder.addRows(table, from, from + rows);
      Frame frame = encoder.finish();
      // Estimate how many rows fit from the size of the last attempt, whether it was too large
      // or too small.
      guess = Math.max(1, Math.min(2L * rows, (long) rows * maxFrameBytes / frame.length()));
      if (frame.length() <= maxFrameBytes || rows == 1) {
        frames.accept(frame);
        from += rows;
      } else {
        guess = Math.max(1, guess - guess / 16);
      }
    }
  }
}
