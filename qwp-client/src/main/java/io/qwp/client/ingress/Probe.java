package io.qwp.client.ingress;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.BlockRows;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.codec.internal.frames.RowCopier;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.ingress.internal.DeliveryFailure;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.types.QwpType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A connection that sends rows without committing them, to find out which ones the server rejects.
 * Each such test is called an offer and has a number, by which a rejection is traced back to it.
 */
final class Probe implements AutoCloseable {
  /** The first offer that was refused. */
  record Refusal(int offer, FrameRejectedException rejection) {}

  private final IngressConnection connection;
  private final Duration timeout;
  private final SymbolInterner symbols = new SymbolInterner();
  private final FrameEncoder encoder = new FrameEncoder();
  private final FrameCutter cutter = new FrameCutter(encoder);

  /** The number of each offer, by the wire sequence of its first frame. */
  private final NavigableMap<Long, Integer> offers = new TreeMap<>();

  private @Nullable TableBlock buffered;
  private @Nullable TableBuffer buffer;
  private long nextWire;
  private long heldRows;

  Probe(IngressConnection connection, Duration timeout) {
    this.connection = connection;
    this.timeout = timeout;
  }

  /** How many more rows can be sent before the server would commit them by itself. */
  long room() {
    return connection.maxUncommittedRows() - 1 - heldRows;
  }

  boolean knowsRowCap() {
    return connection.knowsRowCap();
  }

  boolean isOpen() {
    return connection.isOpen();
  }

  /** Offers a frame with no table. It is rejected only if the server accepts no writes at all. */
  void offerNothing(int offer) {
    begin(offer, 0);
    encoder.begin(true, symbols.entries(), 0, 0);
    send(encoder.finish());
  }

  /**
   * Offers a row that has only a valid timestamp. It is rejected only if the table accepts no rows
   * at all.
   */
  void offerBareRow(int offer, TableBlock block) {
    QwpType unit = BlockRows.timestampType(block);
    TableBuffer bare = emptyBuffer(block);
    bare.rowColumn(TableBuffer.DESIGNATED_TIMESTAMP, unit)
        .appendTimestamp(
            Timestamps.convert(Instant.ofEpochSecond(Instant.now().getEpochSecond()), unit), unit);
    bare.commitRow();
    offer(offer, bare);
  }

  void offerNull(int offer, TableBlock block, ColumnView column) {
    begin(offer, 1);
    send(BlockRows.nullRow(block.name(), column));
  }

  void offerRows(int offer, TableBlock block, int from, int to) {
    TableBuffer rows = emptyBuffer(block);
    RowCopier.copy(block, from, to, rows);
    offer(offer, rows);
  }

  /** Waits until the server has seen every offer, and returns null if it took them all. */
  @Nullable Refusal await() {
    try {
      connection.roundTrip(timeout);
      offers.clear();
      return null;
    } catch (FrameRejectedException e) {
      Map.Entry<Long, Integer> offer = offers.floorEntry(e.wireSequence());
      if (offer == null || !DeliveryFailure.mayBlameRows(e)) {
        throw e;
      }
      return new Refusal(offer.getValue(), e);
    }
  }

  /** Makes the server discard all that was offered. */
  @Override
  public void close() {
    connection.abort();
  }

  private TableBuffer emptyBuffer(TableBlock block) {
    if (buffer == null || !block.equals(buffered)) {
      buffer = new TableBuffer(block.name(), symbols, Integer.MAX_VALUE);
      buffered = block;
    }
    buffer.clear();
    return buffer;
  }

  private void offer(int offer, TableBuffer rows) {
    begin(offer, rows.rowCount());
    // The connection sends the symbols that it lacks ahead of the frame.
    cutter.cut(List.of(rows), symbols.size(), connection.maxFrameBytes(), true, this::send);
  }

  private void begin(int offer, int rows) {
    offers.put(nextWire, offer);
    heldRows += rows;
  }

  private void send(Frame frame) {
    try {
      nextWire = connection.send(frame, symbols.entries()) + 1;
    } catch (FrameRejectedException earlier) {
      // The rejection belongs to an earlier offer, and await() reports it. This offer must not
      // be blamed for it.
      offers.tailMap(earlier.wireSequence(), false).clear();
      nextWire = Long.MAX_VALUE;
    }
  }
}
