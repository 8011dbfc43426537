package io.qwp.beam.providers;

import io.qwp.beam.QwpIO;
import java.util.List;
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
    return Options.READ.schema();
  }

  @Override
  public List<String> outputCollectionNames() {
    return List.of(OUTPUT);
  }

  @Override
  public SchemaTransform from(Row configuration) {
    QwpIO.Read<Row> read = Options.READ.configure(configuration);
    return new SchemaTransform() {
      @Override
      public PCollectionRowTuple expand(PCollectionRowTuple input) {
        return PCollectionRowTuple.of(OUTPUT, input.getPipeline().apply(read));
      }
    };
  }
}
