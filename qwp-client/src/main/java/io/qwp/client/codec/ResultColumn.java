package io.qwp.client.codec;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.types.QwpType;
import java.util.ArrayList;
import java.util.List;

/** A column's name and wire type. */
public record ResultColumn(String name, QwpType type) {
  /** Reads a column count of at most {@code maxColumns}, and that many names and types. */
  @Internal
  public static List<ResultColumn> readAll(ByteReader in, int maxColumns) {
    int count = in.readCount("the column count", maxColumns);
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      columns.add(new ResultColumn(in.readString(), typeOf(in.readU8())));
    }
    return List.copyOf(columns);
  }

  private static QwpType typeOf(int code) {
    QwpType type = QwpType.fromCode(code);
    if (type == null) {
      throw new ProtocolException("unknown column type code 0x" + Integer.toHexString(code));
    }
    return type;
  }
}
