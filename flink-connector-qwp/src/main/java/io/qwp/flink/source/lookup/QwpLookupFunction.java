package io.qwp.flink.source.lookup;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.jspecify.annotations.Nullable;

/** Looks each key up on the task thread. */
@Internal
public final class QwpLookupFunction extends LookupFunction {
  private static final long serialVersionUID = 1L;

  private final LookupSpec spec;
  private transient @Nullable KeyReader reader;

  public QwpLookupFunction(LookupSpec spec) {
    this.spec = spec;
  }

  @Override
  public void open(FunctionContext context) {
    reader = new KeyReader(spec);
    reader.awaitWrites();
  }

  @Override
  public Collection<RowData> lookup(RowData key) {
    return spec.keyOf(key).map(Objects.requireNonNull(reader)::read).orElse(List.of());
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }
}
