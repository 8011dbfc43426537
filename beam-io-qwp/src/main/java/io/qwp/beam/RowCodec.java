package io.qwp.beam;

import io.qwp.client.codec.ByteReader;
import io.qwp.client.codec.ByteWriter;
import io.qwp.client.codec.Utf8;
import io.qwp.client.table.write.RowWriter;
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
import org.jspecify.annotations.Nullable;

/**
 * Packs rows for the way between two steps of one transform. The common types bypass Beam's coders,
 * which cost more for a row than all the rest of a write or a read. Thread-safe.
 */
final class RowCodec {
  private final Schema schema;
  private final FieldCodec[] fields;

  /** Puts the next packed value into a row that is being written. */
  interface Copier {
    void copy(ByteReader in, RowWriter row, int field);
  }

  /** The shortcut does what reading the value and putting it would, with no object between. */
  private record FieldCodec(
      BiConsumer<ByteWriter, Object> writer,
      Function<ByteReader, Object> reader,
      @Nullable Copier shortcut) {}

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
      if (hasValue(in)) {
        values[i] = fields[i].reader.apply(in);
      }
    }
    return Row.withSchema(schema).attachValues(values);
  }

  /** Starts the next field, and says whether a value follows. */
  static boolean hasValue(ByteReader in) {
    return in.readU8() != 0;
  }

  Copier copier(int index, FieldWriter.Putter putter) {
    FieldCodec codec = fields[index];
    return codec.shortcut != null
        ? codec.shortcut
        : (in, row, field) -> putter.put(row, field, codec.reader.apply(in));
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
    int length = (int) (header >>> 1);
    return isUtf8(header)
        ? new String(in.array(), in.skip(length), length, StandardCharsets.UTF_8)
        : readUtf16(in, length);
  }

  private static void copyText(ByteReader in, RowWriter row, int field) {
    long header = in.readVarint();
    int length = (int) (header >>> 1);
    if (isUtf8(header)) {
      row.putUtf8(field, in.array(), in.skip(length), length);
    } else {
      row.putString(field, readUtf16(in, length));
    }
  }

  private static boolean isUtf8(long header) {
    return (header & 1) == 0;
  }

  private static String readUtf16(ByteReader in, int length) {
    char[] units = new char[length];
    for (int i = 0; i < length; i++) {
      units[i] = (char) in.readU16();
    }
    return new String(units);
  }

  private static Instant readInstant(ByteReader in) {
    return Instant.ofEpochSecond(in.readLong(), in.readInt());
  }

  private static double readDouble(ByteReader in) {
    return Double.longBitsToDouble(in.readLong());
  }

  private static FieldCodec codec(FieldType type) {
    TimeType time = TimeType.of(type);
    if (time != null) {
      return new FieldCodec(
          (out, value) -> {
            Instant instant = time.toInstant().apply(value);
            out.writeLong(instant.getEpochSecond());
            out.writeInt(instant.getNano());
          },
          in -> time.fromInstant().apply(readInstant(in)),
          (in, row, field) -> row.putInstant(field, readInstant(in)));
    }
    if (type.getLogicalType() instanceof PassThroughLogicalType<?> logical) {
      return codec(logical.getBaseType());
    }
    return switch (type.getTypeName()) {
      case STRING ->
          new FieldCodec(
              (out, value) -> writeText(out, (String) value),
              RowCodec::readText,
              RowCodec::copyText);
      case BOOLEAN ->
          new FieldCodec(
              (out, value) -> out.writeByte((boolean) value ? 1 : 0), in -> in.readU8() != 0, null);
      case INT32 ->
          new FieldCodec(
              (out, value) -> out.writeInt((int) value),
              ByteReader::readInt,
              (in, row, field) -> row.putLong(field, in.readInt()));
      case INT64 ->
          new FieldCodec(
              (out, value) -> out.writeVarint((long) value),
              ByteReader::readVarint,
              (in, row, field) -> row.putLong(field, in.readVarint()));
      case DOUBLE ->
          new FieldCodec(
              (out, value) -> out.writeLong(Double.doubleToRawLongBits((double) value)),
              RowCodec::readDouble,
              (in, row, field) -> row.putDouble(field, readDouble(in)));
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
        },
        null);
  }
}
