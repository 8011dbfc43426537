package io.qwp.beam.providers;

import io.qwp.beam.QwpIO;
import io.qwp.beam.internal.types.ElementRows;
import io.qwp.client.table.internal.Sql;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.transforms.SchemaTransform;
import org.apache.beam.sdk.schemas.transforms.SchemaTransformProvider;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;

/** Offers {@link QwpIO#write()} to YAML and Python pipelines, through an expansion service. */
public final class QwpWriteSchemaTransformProvider implements SchemaTransformProvider {
  private static final String ERROR_HANDLING = "error_handling";
  private static final String OUTPUT = "output";

  @Override
  public String identifier() {
    return "beam:schematransform:io.qwp:qwp_write:v1";
  }

  @Override
  public String description() {
    return "Writes rows to a QuestDB table, each exactly once.";
  }

  @Override
  public Schema configurationSchema() {
    Schema errorHandling = Schema.builder().addStringField(OUTPUT).build();
    return Schema.builder()
        .addFields(Options.WRITE.schema().getFields())
        .addField(
            Field.nullable(ERROR_HANDLING, FieldType.row(errorHandling))
                .withDescription(
                    "Names an output for bad rows, which otherwise fail the pipeline."))
        .build();
  }

  @Override
  public List<String> inputCollectionNames() {
    return List.of("input");
  }

  @Override
  public SchemaTransform from(Row configuration) {
    Row errorHandling = configuration.getRow(ERROR_HANDLING);
    return new SchemaTransform() {
      @Override
      public PCollectionRowTuple expand(PCollectionRowTuple input) {
        PCollection<Row> rows = input.getSinglePCollection();
        List<String> fields =
            ElementRows.require(rows, "The write to QuestDB").schema().getFieldNames();
        QwpIO.Write<Row> write =
            Options.WRITE.configure(
                Options.texts(configuration, name -> Sql.containsName(fields, name)));
        if (errorHandling == null) {
          rows.apply(write);
          return PCollectionRowTuple.empty(input.getPipeline());
        }
        return PCollectionRowTuple.of(
            errorHandling.getValue(OUTPUT), rows.apply(write.withFailedRows()).getFailedRows());
      }
    };
  }
}
