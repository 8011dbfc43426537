package io.qwp.beam;

import io.qwp.client.codec.ByteReader;
import io.qwp.client.codec.ByteWriter;
import io.qwp.client.codec.Utf8;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.Row;

/**
 * Packs rows for the way between two steps of one transform. The common types bypass Beam's coders,
 * which cost more for a row than all the rest of a write or a read. Thread-safe.
 */
final class RowCodec {
  private final Schema schema;
  private final FieldCodec[] fields;

  private record FieldCodec(
      BiConsumer<ByteWriter, Object> writer, Function<ByteReader, Object> reader) {}

  RowCodec(Schema schema) {
    this.schema = schema;
    fields =
        schema.getFields().stream().map(field -> codec(field.getType())).toArray(FieldCodec[]::new);
  }

  void write(Row row, ByteWriter out) {
    for (int i = 0; i < fields.length; i++) {
      Object value = row.getValue(i);
      out.writeByte(value == null ? 0 : 1);
      if (value != null) {
        fields[i].writer.accept(out, value);
      }
    }
  }

  Row read(ByteReader in) {
    Object[] values = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      if (in.readU8() != 0) {
        values[i] = fields[i].reader.apply(in);
      }
    }
    return Row.withSchema(schema).attachValues(values);
  }

  /** Half a surrogate pair travels as it is, so that it meets the writer's value check. */
  static void writeText(ByteWriter out, String text) {
    try {
      out.writeVarint(2L * Utf8.length(text));
      out.writeUtf8(text);
    } catch (IllegalArgumentException e) {
      out.writeVarint(2L * text.length() + 1);
      text.chars().forEach(out::writeShort);
    }
  }

  static String readText(ByteReader in) {
    long header = in.readVarint();
    int length = (int) (header / 2);
    if (header % 2 == 0) {
      return new String(in.array(), in.skip(length), length, StandardCharsets.UTF_8);
    }
    char[] units = new char[length];
    for (int i = 0; i < length; i++) {
      units[i] = (char) in.readU16();
    }
    return new String(units);
  }

  private static FieldCodec codec(FieldType type) {
    TimeType time = TimeType.of(type);
    if (time != null) {
      return new FieldCodec(
          (out, value) -> {
            Instant instant = time.toInstant().apply(value);
            out.writeVarint(instant.getEpochSecond());
            out.writeInt(instant.getNano());
          },
          in -> time.fromInstant().apply(Instant.ofEpochSecond(in.readVarint(), in.readInt())));
    }
    if (type.getLogicalType() instanceof PassThroughLogicalType<?> logical) {
      return codec(logical.getBaseType());
    }
    return switch (type.getTypeName()) {
      case STRING ->
          new FieldCodec((out, value) -> writeText(out, (String) value), RowCodec::readText);
      case BOOLEAN ->
          new FieldCodec(
              (out, value) -> out.writeByte((boolean) value ? 1 : 0), in -> in.readU8() != 0);
      case INT32 -> new FieldCodec((out, value) -> out.writeInt((int) value), ByteReader::readInt);
      case INT64 ->
          new FieldCodec((out, value) -> out.writeVarint((long) value), ByteReader::readVarint);
      case DOUBLE ->
          new FieldCodec(
              (out, value) -> out.writeLong(Double.doubleToRawLongBits((double) value)),
              in -> Double.longBitsToDouble(in.readLong()));
      default -> beamCodec(SchemaCoder.coderForFieldType(type.withNullable(false)));
    };
  }

  private static FieldCodec beamCodec(Coder<Object> coder) {
    return new FieldCodec(
        (out, value) -> {
          try {
            byte[] bytes = CoderUtils.encodeToByteArray(coder, value);
            out.writeVarint(bytes.length);
            out.writeBytes(bytes);
          } catch (CoderException e) {
            throw new UncheckedIOException(e);
          }
        },
        in -> {
          try {
            return CoderUtils.decodeFromByteArray(coder, in.readBytes());
          } catch (CoderException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
