package io.qwp.beam.providers;

import io.qwp.beam.QwpIO;
import io.qwp.client.table.internal.Sql;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.transforms.SchemaTransform;
import org.apache.beam.sdk.schemas.transforms.SchemaTransformProvider;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;

/** Offers {@link QwpIO#read()} to YAML and Python pipelines, through an expansion service. */
public final class QwpReadSchemaTransformProvider implements SchemaTransformProvider {
  private static final String OUTPUT = "output";

  @Override
  public String identifier() {
    return "beam:schematransform:io.qwp:qwp_read:v1";
  }

  @Override
  public String description() {
    return "Reads a QuestDB table or query, or follows a table as it grows.";
  }

  @Override
  public Schema configurationSchema() {
    return Schema.builder()
        .addFields(Options.READ.schema().getFields())
        .addFields(PortableSchemas.OPTIONS)
        .build();
  }

  @Override
  public List<String> outputCollectionNames() {
    return List.of(OUTPUT);
  }

  @Override
  public SchemaTransform from(Row configuration) {
    return new SchemaTransform() {
      @Override
      public PCollectionRowTuple expand(PCollectionRowTuple input) {
        return PCollectionRowTuple.of(OUTPUT, input.getPipeline().apply(read(configuration)));
      }
    };
  }

  private static QwpIO.Read<Row> read(Row configuration) {
    Map<String, String> values =
        Options.texts(configuration, name -> isColumn(configuration, name));
    QwpIO.Read<Row> read = Options.READ.configure(values);
    return read.withSchema(schemaOf(read, configuration));
  }

  private static Schema schemaOf(QwpIO.Read<Row> read, Row configuration) {
    return PortableSchemas.declared(configuration)
        .orElseGet(() -> PortableSchemas.portable(read.describe(), configuration));
  }

  private static boolean isColumn(Row configuration, String name) {
    Map<String, String> values = Options.texts(configuration, unused -> false);
    values.remove(Options.COLUMNS);
    Schema all = schemaOf(Options.READ.configure(values), configuration);
    return Sql.containsName(all.getFieldNames(), name);
  }
}
