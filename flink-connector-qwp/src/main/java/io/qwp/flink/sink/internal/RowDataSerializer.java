package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.flink.common.FlatRowType;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Puts the leading fields of Flink's internal rows. */
@Internal
public final class RowDataSerializer implements RowSerializer<RowData> {
  private static final long serialVersionUID = 1L;

  private final RowType rowType;
  private final FlatFields fields;
  private transient @Nullable RowDataFields reader;

  /** Throws {@link IllegalArgumentException} naming every column that QuestDB cannot hold. */
  public RowDataSerializer(RowType rowType) {
    this.rowType = rowType;
    fields = FlatRowType.of(rowType).fields();
  }

  @Override
  public List<Column> fields() {
    return fields.columns();
  }

  @Override
  public FlatFields flatFields() {
    return fields;
  }

  @Override
  public void serialize(RowData row, RowWriter out) {
    if (reader == null) {
      reader = new RowDataFields(FlatRowType.of(rowType).members());
    }
    reader.put(row, out);
  }
}
