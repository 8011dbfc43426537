package io.qwp.server.ingress;

import io.questdb.cairo.CairoConfiguration;
import io.questdb.cairo.CairoEngine;
import io.questdb.cairo.ColumnType;
import io.questdb.cairo.TableToken;
import io.questdb.cairo.TableUtils;
import io.questdb.griffin.SqlException;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireType;
import java.util.StringJoiner;

/** The tables and columns that a block creates. */
final class NewTable {
  private NewTable() {}

  /** Creates a block's table, unless another connection does so first. */
  static TableToken create(CairoEngine engine, Block block) {
    CairoConfiguration configuration = engine.getConfiguration();
    if (!TableUtils.isValidTableName(block.table(), configuration.getMaxFileNameLength())) {
      throw failure(block, "invalid table name");
    }
    StringJoiner columns = new StringJoiner(", ");
    boolean hasTimestamp = false;
    for (WireColumn column : block.columns()) {
      boolean designated = column.name().isEmpty() && column.type().isTimestamp();
      if (designated && hasTimestamp) {
        throw Status.SCHEMA_MISMATCH.because("two designated timestamps");
      }
      if (!designated && !isValidColumnName(engine, column.name())) {
        throw failure(block, "invalid column name '" + column.name() + "'");
      }
      hasTimestamp |= designated;
      int type = columnType(column);
      if (type != ColumnType.UNDEFINED) {
        columns.add(quote(designated ? "timestamp" : column.name()) + ColumnType.nameOf(type));
      }
    }
    if (!hasTimestamp) {
      columns.add("timestamp TIMESTAMP");
    }
    try {
      engine.execute(
          "CREATE TABLE IF NOT EXISTS %s(%s) TIMESTAMP(timestamp) PARTITION BY DAY WAL"
              .formatted(quote(block.table()), columns));
    } catch (SqlException e) {
      throw failure(block, e.getFlyweightMessage().toString());
    }
    return engine.verifyTableName(block.table());
  }

  static Rejection failure(Block block, String reason) {
    return Status.INTERNAL_ERROR.because(
        "failed to create table update details for " + block.table() + ": " + reason);
  }

  static boolean isValidColumnName(CairoEngine engine, String name) {
    return TableUtils.isValidColumnName(name, engine.getConfiguration().getMaxFileNameLength());
  }

  /** Returns the type of a new column; UNDEFINED for arrays whose rank no value has shown yet. */
  static int columnType(WireColumn column) {
    return switch (column.type()) {
      case BOOLEAN -> ColumnType.BOOLEAN;
      case BYTE -> ColumnType.BYTE;
      case SHORT -> ColumnType.SHORT;
      case CHAR -> ColumnType.CHAR;
      case INT -> ColumnType.INT;
      case LONG -> ColumnType.LONG;
      case FLOAT -> ColumnType.FLOAT;
      case DOUBLE -> ColumnType.DOUBLE;
      case DATE -> ColumnType.DATE;
      case TIMESTAMP -> ColumnType.TIMESTAMP_MICRO;
      case TIMESTAMP_NANOS -> ColumnType.TIMESTAMP_NANO;
      case SYMBOL -> ColumnType.SYMBOL;
      case VARCHAR -> ColumnType.VARCHAR;
      case BINARY -> ColumnType.BINARY;
      case UUID -> ColumnType.UUID;
      case LONG256 -> ColumnType.LONG256;
      case IPV4 -> ColumnType.IPv4;
      case GEOHASH -> ColumnType.getGeoHashTypeWithBits(column.parameter());
      case DECIMAL64, DECIMAL128, DECIMAL256 -> decimalType(column);
      case DOUBLE_ARRAY ->
          column.valueCount() == 0
              ? ColumnType.UNDEFINED
              : ColumnType.encodeArrayType(ColumnType.DOUBLE, column.arrayDimensions(0));
      case LONG_ARRAY -> throw unsupported(column, WireType.LONG_ARRAY.name());
    };
  }

  private static int decimalType(WireColumn column) {
    int precision = column.type().decimalPrecision();
    if (column.parameter() > precision) {
      throw unsupported(column, "DECIMAL(" + precision + ',' + column.parameter() + ')');
    }
    return ColumnType.getDecimalType(precision, column.parameter());
  }

  private static Rejection unsupported(WireColumn column, String type) {
    return Status.SCHEMA_MISMATCH.because(
        "cannot create a column of type " + type + " [column=" + column.name() + ']');
  }

  /** Valid names hold no quote of either kind. */
  private static String quote(String name) {
    return '"' + name + "\" ";
  }
}
