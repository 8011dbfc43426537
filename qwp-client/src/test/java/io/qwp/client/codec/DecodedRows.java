package io.qwp.client.codec;

import io.qwp.client.codec.internal.messages.IngressDecoder;
import io.qwp.client.codec.internal.messages.TableBlock;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decoded rows as maps that can be compared: NULLs are left out, and BINARY is hex. */
public final class DecodedRows {
  private DecodedRows() {}

  public static List<Map<String, Object>> of(TableBlock block) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int row = 0; row < block.rowCount(); row++) {
      Map<String, Object> values = new LinkedHashMap<>();
      for (ColumnView column : block.columns()) {
        if (!column.isNull(row)) {
          values.put(column.name(), comparable(column.getObject(row)));
        }
      }
      rows.add(values);
    }
    return rows;
  }

  /** The rows of all tables in the frames of one connection. */
  public static List<Map<String, Object>> of(List<Frame> frames) {
    IngressDecoder decoder = new IngressDecoder();
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Frame frame : frames) {
      decoder
          .decode(frame.array(), frame.offset(), frame.length())
          .tables()
          .forEach(block -> rows.addAll(of(block)));
    }
    return rows;
  }

  public static Object comparable(Object value) {
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
  }
}
