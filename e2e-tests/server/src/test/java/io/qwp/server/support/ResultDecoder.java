package io.qwp.server.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.qwp.server.wire.WireType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A simple decoder for one query connection. It is tested against the vectors, and then used to
 * test the server.
 */
public final class ResultDecoder {
  private final List<String> dictionary = new ArrayList<>();
  private ByteBuffer in;
  private int bit;

  public void read(ByteBuffer message, Result result) {
    in = message.order(ByteOrder.LITTLE_ENDIAN);
    assertThat(bytes(5)).isEqualTo(Bytes.hex("5157503101"));
    int flags = in.get();
    int tables = in.getChar();
    assertThat(in.getInt()).isEqualTo(in.limit() - 12);
    int kind = in.get();
    assertThat(tables).isEqualTo(kind == 0x11 ? 1 : 0);
    if (kind != 0x17) {
      result.requestId = in.getLong();
    }
    switch (kind) {
      case 0x11 -> readBatch(flags, result);
      case 0x12 -> result.end = "RESULT_END " + varint() + " " + varint();
      case 0x13 -> result.end = "QUERY_ERROR " + in.get() + " " + Writer.string16(in);
      case 0x16 -> result.end = "EXEC_DONE " + in.get() + " " + varint();
      case 0x17 -> {
        result.cacheResets++;
        if ((in.get() & 1) != 0) {
          dictionary.clear();
        }
      }
      default -> throw new AssertionError("unexpected kind " + kind);
    }
    assertThat(in.remaining()).isZero();
  }

  private void readBatch(int flags, Result result) {
    assertThat(varint()).isEqualTo(result.batchRows.size());
    if ((flags & 0x10) != 0) {
      byte[] frame = bytes(in.remaining());
      byte[] body = Zstd.decompress(frame, (int) Zstd.getFrameContentSize(frame));
      in = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
    }
    if ((flags & 0x08) != 0) {
      assertThat(varint()).isEqualTo(dictionary.size());
      for (long i = varint(); i > 0; i--) {
        dictionary.add(string());
        result.newSymbols++;
      }
    }
    string();
    int rows = (int) varint();
    for (long i = result.batchRows.isEmpty() ? varint() : 0; i > 0; i--) {
      result.names.add(string());
      result.types.add(WireType.of(in.get()));
    }
    List<List<String>> columns =
        result.types.stream().map(type -> column(type, rows, (flags & 0x04) != 0)).toList();
    IntStream.range(0, rows)
        .forEach(row -> result.rows.add(columns.stream().map(column -> column.get(row)).toList()));
    result.batchRows.add(rows);
    result.batchFlags.add(flags);
  }

  private List<String> column(WireType type, int rows, boolean gorilla) {
    BitSet nulls = in.get() == 0 ? new BitSet() : BitSet.valueOf(bytes((rows + 7) / 8));
    var values = values(type, rows - nulls.cardinality(), gorilla).iterator();
    return IntStream.range(0, rows)
        .mapToObj(row -> nulls.get(row) ? Spelling.NULL : values.next())
        .toList();
  }

  private List<String> values(WireType type, int count, boolean gorilla) {
    IntStream each = IntStream.range(0, count);
    switch (type) {
      case BOOLEAN -> {
        BitSet bits = BitSet.valueOf(bytes((count + 7) / 8));
        return each.mapToObj(i -> String.valueOf(bits.get(i))).toList();
      }
      case SYMBOL -> {
        return each.mapToObj(i -> dictionary.get((int) varint())).toList();
      }
      case VARCHAR, BINARY -> {
        int[] offsets = IntStream.rangeClosed(0, count).map(i -> in.getInt()).toArray();
        assertThat(offsets[0]).isZero();
        return each.mapToObj(i -> bytes(offsets[i + 1] - offsets[i]))
            .map(b -> type == WireType.BINARY ? HexFormat.of().formatHex(b) : new String(b, UTF_8))
            .toList();
      }
      case DOUBLE_ARRAY, LONG_ARRAY -> {
        return each.mapToObj(i -> array(type)).toList();
      }
      default -> {
        if (gorilla && (type.isTimestamp() || type == WireType.DATE) && in.get() == 1) {
          return gorilla(count);
        }
        boolean geohash = type == WireType.GEOHASH;
        int parameter = geohash || type.name().startsWith("DECIMAL") ? in.get() : 0;
        int width = geohash ? (parameter + 7) / 8 : type.width();
        return each.mapToObj(i -> Spelling.of(bytes(width), type, parameter)).toList();
      }
    }
  }

  private String array(WireType type) {
    List<Integer> shape = IntStream.range(0, in.get()).mapToObj(i -> in.getInt()).toList();
    int count = shape.stream().reduce(1, (a, b) -> a * b);
    return shape.toString() + values(Spelling.elementType(type), count, false);
  }

  private List<String> gorilla(int count) {
    assertThat(count).isGreaterThanOrEqualTo(3);
    List<Long> values = new ArrayList<>(List.of(in.getLong(), in.getLong()));
    bit = 0;
    for (int i = 2; i < count; i++) {
      int ones = 0;
      while (ones < 4 && nextBit()) {
        ones++;
      }
      int width = new int[] {0, 7, 9, 12, 32}[ones];
      long change = 0;
      for (int b = 0; b < width; b++) {
        change += nextBit() ? (b == width - 1 ? -1L : 1L) << b : 0;
      }
      values.add(2 * values.get(i - 1) - values.get(i - 2) + change);
    }
    bytes((bit + 7) / 8);
    return values.stream().map(String::valueOf).toList();
  }

  private boolean nextBit() {
    return (in.get(in.position() + bit / 8) >> (bit++ % 8) & 1) != 0;
  }

  private long varint() {
    int next = in.get();
    return next >= 0 ? next : (next & 0x7F) | varint() << 7;
  }

  private String string() {
    return new String(bytes((int) varint()), UTF_8);
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    in.get(bytes);
    return bytes;
  }
}
