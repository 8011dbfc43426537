package io.qwp.client.codec;

import io.qwp.client.types.QwpType;
import java.util.ArrayList;
import java.util.List;

/** A column's name and wire type. */
public record ResultColumn(String name, QwpType type) {
  /** Reads a column count of at most {@code maxColumns}, and that many names and types. */
  static List<ResultColumn> readAll(ByteReader in, int maxColumns) {
    int count = in.readCount("the column count", maxColumns);
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      columns.add(new ResultColumn(in.readString(), QwpType.fromCode(in.readU8())));
    }
    return List.copyOf(columns);
  }
}
