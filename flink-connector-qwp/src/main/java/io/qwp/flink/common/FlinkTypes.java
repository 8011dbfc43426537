package io.qwp.flink.common;

import io.qwp.client.table.schema.ColumnType;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** The default mappings between Flink's types and QuestDB's. */
@Internal
public final class FlinkTypes {
  private FlinkTypes() {}

  /**
   * Returns the Flink type that can hold every value of the column, or STRING if Flink has no such
   * type.
   */
  public static DataType toFlink(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> DataTypes.BOOLEAN();
      case BYTE -> DataTypes.TINYINT();
      case SHORT -> DataTypes.SMALLINT();
      case INT -> DataTypes.INT();
      case LONG -> DataTypes.BIGINT();
      case FLOAT -> DataTypes.FLOAT();
      case DOUBLE -> DataTypes.DOUBLE();
      case DATE -> DataTypes.TIMESTAMP_LTZ(3);
      case TIMESTAMP -> DataTypes.TIMESTAMP_LTZ(6);
      case TIMESTAMP_NS -> DataTypes.TIMESTAMP_LTZ(9);
      case BINARY -> DataTypes.BYTES();
      case DECIMAL ->
          type.precision() <= DecimalType.MAX_PRECISION
              ? DataTypes.DECIMAL(type.precision(), type.scale())
              : DataTypes.STRING();
      case DOUBLE_ARRAY -> doubleArray(type.dimensions());
      case CHAR, STRING, VARCHAR, SYMBOL, UUID, LONG256, IPV4, GEOHASH, OTHER -> DataTypes.STRING();
    };
  }

  /**
   * Returns the column type to create for a Flink type, or empty if no single column can hold it.
   */
  public static Optional<ColumnType> toQuestDb(LogicalType type) {
    return Optional.ofNullable(
        switch (type.getTypeRoot()) {
          case BOOLEAN -> ColumnType.BOOLEAN;
          // BYTE and SHORT have no NULL.
          case TINYINT -> type.isNullable() ? ColumnType.INT : ColumnType.BYTE;
          case SMALLINT -> type.isNullable() ? ColumnType.INT : ColumnType.SHORT;
          case INTEGER -> ColumnType.INT;
          case BIGINT -> ColumnType.LONG;
          case FLOAT -> ColumnType.FLOAT;
          case DOUBLE -> ColumnType.DOUBLE;
          case CHAR, VARCHAR -> ColumnType.VARCHAR;
          case BINARY, VARBINARY -> ColumnType.BINARY;
          case DECIMAL ->
              ColumnType.decimal(
                  LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
          case DATE -> ColumnType.DATE;
          case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
              LogicalTypeChecks.getPrecision(type) <= 6
                  ? ColumnType.TIMESTAMP
                  : ColumnType.TIMESTAMP_NS;
          case ARRAY -> {
            int dimensions = doubleArrayDimensions(type);
            yield dimensions > 0 ? ColumnType.doubleArray(dimensions) : null;
          }
          default -> null;
        });
  }

  /** Returns the number of dimensions of an array of DOUBLE, or 0 for any other type. */
  public static int doubleArrayDimensions(LogicalType type) {
    int dimensions = 0;
    LogicalType element = type;
    while (element instanceof ArrayType array) {
      element = array.getElementType();
      dimensions++;
    }
    return element.is(LogicalTypeRoot.DOUBLE) ? dimensions : 0;
  }

  private static DataType doubleArray(int dimensions) {
    return dimensions == 0 ? DataTypes.DOUBLE() : DataTypes.ARRAY(doubleArray(dimensions - 1));
  }
}
