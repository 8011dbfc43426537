package io.qwp.server.ingress;

import io.qwp.server.wire.Header;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import io.qwp.server.wire.WireType;
import java.util.ArrayList;
import java.util.List;

/**
 * The table block that was read last. It is valid until the next block is read, and only while its
 * message is in memory.
 */
final class Block {
  private static final int MAX_NAME_BYTES = 127;
  private static final int MAX_ROWS = 1_000_000;
  private static final int MAX_COLUMNS = 2048;

  private final List<WireColumn> pool = new ArrayList<>();
  private String table = "";
  private int rows;
  private int columnCount;

  void read(WireReader in, Header header, SymbolDictionary symbols) {
    table = in.string(MAX_NAME_BYTES, "table name");
    if (table.isEmpty()) {
      throw Status.PARSE_ERROR.because("empty table name");
    }
    rows = in.varint(MAX_ROWS, "row count");
    columnCount = in.varint(MAX_COLUMNS, "column count");
    while (pool.size() < columnCount) {
      pool.add(new WireColumn());
    }
    for (WireColumn column : columns()) {
      column.define(in.string(MAX_NAME_BYTES, "column name"), WireType.of(in.u8()));
    }
    for (WireColumn column : columns()) {
      column.read(in, rows, header, symbols);
    }
  }

  String table() {
    return table;
  }

  int rows() {
    return rows;
  }

  List<WireColumn> columns() {
    return pool.subList(0, columnCount);
  }
}
