package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.RowWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes the values of one field. It uses a switch instead of a class for each type,
 * because a virtual call would cost as much as encoding the value.
 */
record FieldCodec(
    Form form, @Nullable TimeType time, @Nullable Coder<Object> coder, @Nullable RowCodec nested) {
  enum Form {
    TIME,
    TEXT,
    BOOLEAN,
    INT,
    LONG,
    DOUBLE,
    ROW,
    BY_CODER
  }

  static FieldCodec of(FieldType type) {
    TimeType time = TimeType.of(type);
    if (time != null) {
      return new FieldCodec(Form.TIME, time, null, null);
    }
    if (type.getLogicalType() instanceof PassThroughLogicalType<?> logical) {
      return of(logical.getBaseType());
    }
    return switch (type.getTypeName()) {
      case STRING -> new FieldCodec(Form.TEXT, null, null, null);
      case BOOLEAN -> new FieldCodec(Form.BOOLEAN, null, null, null);
      case INT32 -> new FieldCodec(Form.INT, null, null, null);
      case INT64 -> new FieldCodec(Form.LONG, null, null, null);
      case DOUBLE -> new FieldCodec(Form.DOUBLE, null, null, null);
      case ROW ->
          new FieldCodec(Form.ROW, null, null, new RowCodec(requireNonNull(type.getRowSchema())));
      default ->
          new FieldCodec(
              Form.BY_CODER, null, SchemaCoder.coderForFieldType(type.withNullable(false)), null);
    };
  }

  void write(Object value, ByteWriter out) {
    switch (form) {
      case TIME -> {
        Instant instant = requireNonNull(time).toInstant().apply(value);
        out.writeLong(instant.getEpochSecond());
        out.writeInt(instant.getNano());
      }
      case TEXT -> PackedText.write((String) value, out);
      case BOOLEAN -> out.writeByte((boolean) value ? 1 : 0);
      case INT -> out.writeInt((int) value);
      case LONG -> out.writeVarint((long) value);
      case DOUBLE -> out.writeLong(Double.doubleToRawLongBits((double) value));
      case ROW -> requireNonNull(nested).write((Row) value, out);
      case BY_CODER -> encode(value, out);
    }
  }

  Object read(ByteReader in) {
    return switch (form) {
      case TIME -> requireNonNull(time).fromInstant().apply(readInstant(in));
      case TEXT -> PackedText.read(in);
      case BOOLEAN -> in.readU8() != 0;
      case INT -> in.readInt();
      case LONG -> in.readVarint();
      case DOUBLE -> readDouble(in);
      case ROW -> requireNonNull(nested).read(in);
      case BY_CODER -> decode(in);
    };
  }

  void copy(ByteReader in, FieldWriter.Putter putter, RowWriter out, int field) {
    switch (form) {
      case TIME -> out.putInstant(field, readInstant(in));
      case TEXT -> PackedText.copy(in, out, field);
      case INT -> out.putLong(field, in.readInt());
      case LONG -> out.putLong(field, in.readVarint());
      case DOUBLE -> out.putDouble(field, readDouble(in));
      case BOOLEAN, ROW, BY_CODER -> putter.put(out, field, read(in));
    }
  }

  private static Instant readInstant(ByteReader in) {
    return Instant.ofEpochSecond(in.readLong(), in.readInt());
  }

  private static double readDouble(ByteReader in) {
    return Double.longBitsToDouble(in.readLong());
  }

  private void encode(Object value, ByteWriter out) {
    try {
      byte[] bytes = CoderUtils.encodeToByteArray(requireNonNull(coder), value);
      out.writeVarint(bytes.length);
      out.writeBytes(bytes);
    } catch (CoderException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Object decode(ByteReader in) {
    try {
      return CoderUtils.decodeFromByteArray(requireNonNull(coder), in.readBytes());
    } catch (CoderException e) {
      throw new UncheckedIOException(e);
    }
  }
}
