package io.qwp.client;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.sender.internal.ObjectAppender;
import io.qwp.client.sender.internal.SenderSession;
import io.qwp.client.types.QwpType;
import org.jspecify.annotations.Nullable;

/** Sets the columns of one {@link RowSchema} in a sender's open row, without looking names up. */
final class OpenRow {
  private final SessionSender sender;
  private final SenderSession session;

  /** The buffer that each column of the schema was last written to. */
  private final @Nullable ColumnBuffer[] buffers;

  /** A column of the schema, by its place there. */
  record Slot(int index, String name, QwpType type) {}

  OpenRow(SessionSender sender, int columns) {
    this.sender = sender;
    session = sender.session();
    buffers = new ColumnBuffer[columns];
  }

  /** The sender, for the column types that have no method here. */
  SessionSender sender() {
    return sender;
  }

  /** Discards the row, and returns the exception to throw. */
  RuntimeException refuse(String column, String reason) {
    return session.refuse(column, new IllegalArgumentException(reason));
  }

  private ColumnBuffer column(Slot slot) {
    ColumnBuffer known = buffers[slot.index];
    if (known == null || !session.isInOpenRow(known)) {
      known = session.column(slot.name, slot.type);
      buffers[slot.index] = known;
    }
    return known;
  }

  void putLong(Slot slot, long value) {
    ObjectAppender.appendLong(column(slot), value);
  }

  void putInt(Slot slot, int value) {
    ObjectAppender.appendInt(column(slot), value);
  }

  void putDouble(Slot slot, double value) {
    column(slot).appendDouble(value);
  }

  void putBoolean(Slot slot, boolean value) {
    column(slot).appendBoolean(value);
  }

  void putText(Slot slot, @Nullable CharSequence value) {
    if (value != null) {
      ObjectAppender.setText(session, column(slot), slot.name, value);
    }
  }

  void putObject(Slot slot, int parameter, @Nullable Object value) {
    if (value != null) {
      ObjectAppender.set(session, column(slot), slot.name, slot.type, parameter, value);
    }
  }
}
