package io.qwp.beam.internal.types;

import java.util.stream.StreamSupport;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** The schema of a collection's elements, and the function that converts an element to a row. */
public record ElementRows<T>(Schema schema, SerializableFunction<T, Row> toRow) {
  /**
   * Avro is an optional dependency, so its classes are identified by name and loaded only when an
   * Avro record is found.
   */
  private static final String AVRO_RECORD = "org.apache.avro.generic.GenericRecord";

  /** Returns null if the elements have no schema and are neither Java records nor Avro records. */
  public static <T> @Nullable ElementRows<T> of(PCollection<T> elements) {
    Class<? super T> type = elements.getCoder().getEncodedTypeDescriptor().getRawType();
    if (isAvro(type)) {
      return AvroRows.of(elements.getCoder());
    } else if (elements.hasSchema()) {
      return new ElementRows<>(elements.getSchema(), elements.getToRowFunction());
    }
    TypeDescriptor<T> declared = elements.getTypeDescriptor();
    Class<? super T> known = type.isRecord() || declared == null ? type : declared.getRawType();
    if (!known.isRecord()) {
      return null;
    }
    RecordRows<? super T> records = new RecordRows<>(known);
    return new ElementRows<>(records.schema(), records::toRow);
  }

  /** As {@link #of}, but throws {@link IllegalArgumentException} in place of returning null. */
  public static <T> ElementRows<T> require(PCollection<T> elements, String transform) {
    ElementRows<T> rows = of(elements);
    if (rows == null) {
      throw new IllegalArgumentException(
          transform
              + " needs Java records, Avro records or elements with a schema. Call setRowSchema() on"
              + " a PCollection of rows, or give the class a @DefaultSchema.");
    }
    return rows;
  }

  private static boolean isAvro(Class<?> type) {
    return StreamSupport.stream(TypeDescriptor.of(type).getTypes().spliterator(), false)
        .anyMatch(supertype -> supertype.getRawType().getName().equals(AVRO_RECORD));
  }
}
