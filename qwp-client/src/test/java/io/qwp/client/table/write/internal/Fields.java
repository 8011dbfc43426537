package io.qwp.client.table.write.internal;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.ColumnTypeList;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Serializers that are declared in a line. */
public record Fields<T>(List<Column> fields, BiConsumer<T, RowWriter> put)
    implements RowSerializer<T> {

  public static <T> RowSerializer<T> of(String columns, BiConsumer<T, RowWriter> put) {
    return new Fields<>(ColumnTypeList.parse(columns), put);
  }

  /** For rows that put themselves. */
  static WriteSpec.Builder<Consumer<RowWriter>> spec(String url, String table, String columns) {
    return WriteSpec.builder(
            QwpConfig.parse(url), Fields.<Consumer<RowWriter>>of(columns, Consumer::accept))
        .table(table);
  }

  @SafeVarargs
  static void commit(WriteSpec.Builder<Consumer<RowWriter>> spec, Consumer<RowWriter>... rows) {
    try (BundleWriter<Consumer<RowWriter>> writer =
        new BundleWriter<>(spec.build(), WriteListener.NONE)) {
      for (Consumer<RowWriter> row : rows) {
        writer.write(row);
      }
      writer.commit();
    }
  }

  @Override
  public void serialize(T element, RowWriter row) {
    put.accept(element, row);
  }
}
