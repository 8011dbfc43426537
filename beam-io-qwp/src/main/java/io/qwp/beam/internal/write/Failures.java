package io.qwp.beam.internal.write;

import static java.util.Objects.requireNonNull;

import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;

/** The schema of failed rows, and their conversion to Beam's {@code BadRecord}. */
public final class Failures {
  public static final String FAILED_ROW = "failed_row";
  public static final String ERROR_MESSAGE = "error_message";
  public static final String TABLE = "table";
  public static final String JSON = "json";

  private Failures() {}

  static Schema schemaFor(Schema rows) {
    return Schema.builder()
        .addNullableField(FAILED_ROW, FieldType.row(rows))
        .addStringField(ERROR_MESSAGE)
        .addStringField(TABLE)
        .addStringField(JSON)
        .build();
  }

  public static PCollection<BadRecord> toBadRecords(PCollection<Row> failures) {
    Coder<Row> coder =
        RowCoder.of(
            requireNonNull(failures.getSchema().getField(FAILED_ROW).getType().getRowSchema()));
    return failures
        .apply(
            "To bad records",
            MapElements.into(TypeDescriptor.of(BadRecord.class))
                .via(failure -> toBadRecord(failure, coder)))
        .setCoder(BadRecord.getCoder(failures.getPipeline()));
  }

  private static BadRecord toBadRecord(Row failure, Coder<Row> coder) {
    BadRecord.Record.Builder record =
        BadRecord.Record.builder().setHumanReadableJsonRecord(failure.getString(JSON));
    Row row = failure.getRow(FAILED_ROW);
    if (row != null) {
      record.addCoderAndEncodedRecord(coder, row);
    }
    String description =
        "Bad row for table '%s': %s"
            .formatted(failure.getString(TABLE), failure.getString(ERROR_MESSAGE));
    return BadRecord.builder()
        .setRecord(record.build())
        .setFailure(BadRecord.Failure.builder().setDescription(description).build())
        .build();
  }
}
