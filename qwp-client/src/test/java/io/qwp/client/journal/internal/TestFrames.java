package io.qwp.client.journal.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.ingress.FrameSource;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Frames whose body is a text, which is enough for a journal: it never looks at the tables. */
public final class TestFrames {
  private TestFrames() {}

  public static Frame committed(String text) {
    return frame(0, text, 0);
  }

  public static Frame committed(String text, int firstSymbol, String... symbols) {
    return frame(Frame.FLAG_DELTA_SYMBOLS, text, firstSymbol, symbols);
  }

  public static Frame deferred(String text) {
    return frame(Frame.FLAG_DEFER_COMMIT, text, 0);
  }

  static Frame deferred(String text, int firstSymbol, String... symbols) {
    return frame(Frame.FLAG_DEFER_COMMIT | Frame.FLAG_DELTA_SYMBOLS, text, firstSymbol, symbols);
  }

  /** The text that makes a frame with no symbols {@code frameBytes} long. */
  static String filling(int frameBytes) {
    return "x".repeat(frameBytes - Frame.HEADER_BYTES);
  }

  /** The text of a frame, or {@code <commit>} or {@code <rollback>}. */
  public static String text(Frame frame) {
    if (frame.isControl()) {
      return frame.isRollback() ? "<rollback>" : "<commit>";
    }
    ByteReader in = new ByteReader(frame.array(), frame.offset(), frame.length());
    in.skip(Frame.HEADER_BYTES);
    if (frame.hasSymbolDelta()) {
      in.readVarint();
      for (long left = in.readVarint(); left > 0; left--) {
        in.readString();
      }
    }
    return new String(in.array(), in.position(), in.remaining(), UTF_8);
  }

  /** The texts of all that a replay would send. */
  public static List<String> pending(FrameSource source) {
    List<String> texts = new ArrayList<>();
    for (long sequence = source.acknowledged() + 1; source.read(sequence) != null; sequence++) {
      texts.add(text(Objects.requireNonNull(source.read(sequence))));
    }
    return texts;
  }

  static List<String> values(SymbolList symbols) {
    ByteWriter entries = new ByteWriter();
    symbols.writeEntries(0, symbols.size(), entries);
    ByteReader in = new ByteReader(entries.array(), 0, entries.size());
    List<String> values = new ArrayList<>();
    while (in.remaining() > 0) {
      values.add(in.readString());
    }
    return values;
  }

  private static Frame frame(int flags, String text, int firstSymbol, String... symbols) {
    ByteWriter out = new ByteWriter();
    out.writeUtf8("QWP1");
    out.writeByte(1);
    out.writeByte(flags);
    out.writeShort(0);
    out.writeInt(0);
    if ((flags & Frame.FLAG_DELTA_SYMBOLS) != 0) {
      out.writeVarint(firstSymbol);
      out.writeVarint(symbols.length);
      for (String symbol : symbols) {
        out.writeString(symbol);
      }
    }
    out.writeUtf8(text);
    out.putInt(8, out.size() - Frame.HEADER_BYTES);
    return Frame.of(out.toByteArray());
  }
}
