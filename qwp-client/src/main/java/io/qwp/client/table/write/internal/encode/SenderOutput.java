package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.sender.internal.FrameSender;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.tables.LoggedTable;

/** Passes encoded frames to a sender's journal or UDP socket. */
public final class SenderOutput implements FrameOutput {
  private final FrameSender sender;
  private final RejectedRows rejected;
  private final WriteListener listener;
  private long bytes;

  public SenderOutput(FrameSender sender, RejectedRows rejected, WriteListener listener) {
    this.sender = sender;
    this.rejected = rejected;
    this.listener = listener;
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
    return Long.MAX_VALUE;
  }

  @Override
  public void addTable(LoggedTable table) {
    rejected.addTable(table.definition());
  }

  @Override
  public void addRows(int rows) {
    listener.onRowsLogged(rows, 0);
  }

  @Override
  public void addFrame(Frame frame) {
    sender.send(frame);
    bytes += frame.length();
    listener.onRowsLogged(0, frame.length());
  }

  @Override
  public void endTransaction() {
    // Nothing to do, as each frame is committed separately.
  }
}
