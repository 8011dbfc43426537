package io.qwp.client.egress;

import com.github.luben.zstd.Zstd;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.Utf8;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.ServerRole;
import java.util.function.Consumer;

/** Builds the messages that a scripted server sends on a query connection. */
public final class ServerFrames {
  private ServerFrames() {}

  public static byte[] serverInfo(ServerRole role, int capabilities, String nodeId) {
    return serverInfo(role, capabilities, nodeId, out -> {});
  }

  /** With the fields that the capabilities add. */
  public static byte[] serverInfo(
      ServerRole role, int capabilities, String nodeId, Consumer<ByteWriter> trailer) {
    return message(
        0x18,
        0,
        out -> {
          out.writeByte(role.ordinal());
          out.writeLong(7);
          out.writeInt(capabilities);
          out.writeLong(1_000_000_000);
          writeString16(out, "cluster");
          writeString16(out, nodeId);
          trailer.accept(out);
        });
  }

  /** A batch with one LONG column, {@code x}. */
  public static byte[] longs(long requestId, long sequence, long... values) {
    return batch(requestId, sequence, longsBody(sequence, values));
  }

  public static byte[] longsBody(long sequence, long... values) {
    return body(
        values.length,
        sequence == 0 ? QwpType.LONG : null,
        out -> {
          out.writeByte(0);
          for (long value : values) {
            out.writeLong(value);
          }
        });
  }

  /** Batch 0 with one SYMBOL column, {@code x}, which defines symbols from {@code firstId} on. */
  public static byte[] symbols(long requestId, int firstId, String[] entries, int... ids) {
    ByteWriter out = new ByteWriter();
    out.writeVarint(firstId);
    out.writeVarint(entries.length);
    for (String entry : entries) {
      out.writeString(entry);
    }
    writeTable(out, ids.length, QwpType.SYMBOL);
    out.writeByte(0);
    for (int id : ids) {
      out.writeVarint(id);
    }
    return batch(requestId, 0, out.toByteArray());
  }

  /** A body with no new symbols and one column, {@code x}; a null type leaves the schema out. */
  public static byte[] body(int rows, QwpType type, Consumer<ByteWriter> columnData) {
    ByteWriter out = new ByteWriter();
    out.writeVarint(0);
    out.writeVarint(0);
    writeTable(out, rows, type);
    columnData.accept(out);
    return out.toByteArray();
  }

  public static byte[] batch(long requestId, long sequence, byte[] body) {
    return batch(requestId, sequence, 0x0C, body);
  }

  public static byte[] compressedBatch(long requestId, long sequence, byte[] body) {
    return batch(requestId, sequence, 0x1C, Zstd.compress(body, 1));
  }

  public static byte[] batch(long requestId, long sequence, int flags, byte[] body) {
    return message(
        0x11,
        flags,
        out -> {
          out.writeLong(requestId);
          out.writeVarint(sequence);
          out.writeBytes(body);
        });
  }

  public static byte[] end(long requestId, long lastSequence, long rows) {
    return message(
        0x12,
        0,
        out -> {
          out.writeLong(requestId);
          out.writeVarint(lastSequence);
          out.writeVarint(rows);
        });
  }

  public static byte[] error(long requestId, int status, String text) {
    return message(
        0x13,
        0,
        out -> {
          out.writeLong(requestId);
          out.writeByte(status);
          writeString16(out, text);
        });
  }

  public static byte[] cancelled(long requestId) {
    return error(requestId, 0x0A, "cancelled by client");
  }

  public static byte[] execDone(long requestId, long rowsAffected) {
    return message(
        0x16,
        0,
        out -> {
          out.writeLong(requestId);
          out.writeByte(2);
          out.writeVarint(rowsAffected);
        });
  }

  public static byte[] cacheReset() {
    return message(0x17, 0, out -> out.writeByte(1));
  }

  public static void writeString16(ByteWriter out, String text) {
    out.writeShort(Utf8.length(text));
    out.writeUtf8(text);
  }

  private static void writeTable(ByteWriter out, int rows, QwpType type) {
    out.writeString("");
    out.writeVarint(rows);
    if (type != null) {
      out.writeVarint(1);
      out.writeString("x");
      out.writeByte(type.code());
    }
  }

  private static byte[] message(int kind, int flags, Consumer<ByteWriter> payload) {
    ByteWriter out = new ByteWriter();
    out.writeUtf8("QWP1");
    out.writeByte(1);
    out.writeByte(flags);
    out.writeShort(kind == 0x11 ? 1 : 0);
    out.writeInt(0);
    out.writeByte(kind);
    payload.accept(out);
    out.putInt(8, out.size() - 12);
    return out.toByteArray();
  }
}
