package io.qwp.flink.source.lookup;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.AppliedWrites;
import io.qwp.flink.source.mapper.RowDataMapper;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.io.NonParallelInput;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads all rows for Flink's full lookup cache. That cache accepts only an input format, and copies
 * the rows that it is given.
 */
@Internal
public final class FullScanFormat extends GenericInputFormat<RowData> implements NonParallelInput {
  private static final long serialVersionUID = 1L;

  private final ReadSpec spec;
  private final RowDataMapper mapper;
  private transient @Nullable Load load;

  public FullScanFormat(ReadSpec spec, RowType type, StoredForm form) {
    this.spec = spec;
    this.mapper = new RowDataMapper(spec.scan(), type, Set.of(), form);
  }

  @Override
  public void open(GenericInputSplit split) {
    load = new Load();
    AppliedWrites.await(load.client, spec.scan().relation());
  }

  @Override
  public boolean reachedEnd() {
    return !Objects.requireNonNull(load).hasNext();
  }

  @Override
  public RowData nextRecord(RowData reuse) {
    return Objects.requireNonNull(load).next();
  }

  @Override
  public void close() {
    if (load != null) {
      load.client.close();
      load = null;
    }
  }

  private final class Load {
    private final QwpQueryClient client = spec.newClient();
    private final RangeCursor cursor =
        new RangeCursor(
            client, spec.scan(), RangePosition.of(spec.scan().range()), ScanListener.NONE);
    private final Queue<RowRun> runs = new ArrayDeque<>();
    private @Nullable IntFunction<RowData> rows;
    private int row;
    private int end;

    boolean hasNext() {
      while (row == end) {
        RowRun run = runs.poll();
        if (run != null) {
          rows = mapper.forBatch(run.batch());
          row = run.from();
          end = run.to();
        } else if (cursor.isFinished()) {
          return false;
        } else {
          cursor.poll().forEach(step -> runs.addAll(step.runs()));
        }
      }
      return true;
    }

    RowData next() {
      return Objects.requireNonNull(rows).apply(row++);
    }
  }
}
