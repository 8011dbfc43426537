package outside;

import io.qwp.beam.QwpIO;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

public final class Main {
  public static void main(String[] args) {
    String url = args[0];
    String table = args[1];
    Schema schema = Schema.builder().addStringField("sym").addInt64Field("size").build();
    Row trade = Row.withSchema(schema).addValues("ETH-USD", 3L).build();

    Pipeline write = Pipeline.create();
    write
        .apply(Create.of(trade).withRowSchema(schema))
        .apply(QwpIO.<Row>write().withUrl(url).to(table));
    write.run().waitUntilFinish();

    Pipeline read = Pipeline.create();
    read.apply(QwpIO.read().withUrl(url).from(table))
        .apply(MapElements.into(TypeDescriptors.strings()).via(Main::print));
    read.run().waitUntilFinish();
  }

  private static String print(Row row) {
    String line = "read " + row.getString("sym") + " " + row.getInt64("size");
    System.out.println(line);
    return line;
  }
}
