package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ResultBatch;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.data.writer.BinaryWriter;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Gives another mapper's rows in Flink's binary form. Without object reuse, Flink copies each row
 * that a source emits: a binary row as one block, and any other field by field, with an object for
 * each.
 */
@Internal
public final class BinaryRowMapper implements BatchMapper<RowData> {
  private static final long serialVersionUID = 1L;

  private final BatchMapper<RowData> rows;
  private final RowType type;
  private transient @Nullable Packer packer;

  public BinaryRowMapper(BatchMapper<RowData> rows, RowType type) {
    this.rows = rows;
    this.type = type;
  }

  @Override
  public IntFunction<RowData> forBatch(ResultBatch batch) {
    if (packer == null) {
      packer = new Packer(type);
    }
    Packer binary = packer;
    IntFunction<RowData> values = rows.forBatch(batch);
    return row -> binary.pack(values.apply(row));
  }

  /** The common types are written without a boxed value. */
  private static final class Packer {
    private final LogicalType[] types;
    private final LogicalTypeRoot[] roots;
    private final RowData.FieldGetter[] getters;
    private final TypeSerializer<?>[] serializers;
    private final BinaryRowData row;
    private final BinaryRowWriter writer;

    Packer(RowType type) {
      types = type.getChildren().toArray(LogicalType[]::new);
      roots = Stream.of(types).map(LogicalType::getTypeRoot).toArray(LogicalTypeRoot[]::new);
      serializers =
          Stream.of(types).map(InternalSerializers::create).toArray(TypeSerializer<?>[]::new);
      getters = new RowData.FieldGetter[types.length];
      Arrays.setAll(getters, i -> RowData.createFieldGetter(types[i], i));
      row = new BinaryRowData(types.length);
      writer = new BinaryRowWriter(row);
    }

    RowData pack(RowData from) {
      writer.reset();
      writer.writeRowKind(from.getRowKind());
      for (int i = 0; i < roots.length; i++) {
        LogicalTypeRoot root = roots[i];
        if (from.isNullAt(i)) {
          writeNull(i);
        } else if (root == LogicalTypeRoot.DOUBLE) {
          writer.writeDouble(i, from.getDouble(i));
        } else if (root == LogicalTypeRoot.VARCHAR) {
          writer.writeString(i, from.getString(i));
        } else if (root == LogicalTypeRoot.BIGINT) {
          writer.writeLong(i, from.getLong(i));
        } else {
          BinaryWriter.write(writer, i, getters[i].getFieldOrNull(from), types[i], serializers[i]);
        }
      }
      writer.complete();
      return row;
    }

    /** As Flink's own code does, this leaves room for a wide value that is later set in place. */
    private void writeNull(int i) {
      if (types[i] instanceof DecimalType decimal
          && !DecimalData.isCompact(decimal.getPrecision())) {
        writer.writeDecimal(i, null, decimal.getPrecision());
      } else if (types[i].is(LogicalTypeFamily.TIMESTAMP)
          && !TimestampData.isCompact(LogicalTypeChecks.getPrecision(types[i]))) {
        writer.writeTimestamp(i, null, LogicalTypeChecks.getPrecision(types[i]));
      } else {
        writer.setNullAt(i);
      }
    }
  }
}
