package io.qwp.flink.source;

import io.qwp.flink.source.internal.SplitSource;
import io.qwp.flink.source.mapper.BatchMapper;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * Reads a QuestDB table, view or query in parallel, each row exactly once, and can go on to follow
 * a table's new rows. A record's timestamp is its row's designated timestamp.
 *
 * <pre>{@code
 * QwpSource<Trade> source =
 *     QwpSource.builder().setUrl("ws::addr=localhost:9000;").setTable("trades").build(Trade.class);
 * env.fromSource(source, WatermarkStrategy.forMonotonousTimestamps(), "trades");
 * }</pre>
 *
 * @param <T> the type of the records
 */
@PublicEvolving
public final class QwpSource<T> extends SplitSource<T> {
  private static final long serialVersionUID = 1L;

  QwpSource(ReadSpec spec, BatchMapper<T> mapper, TypeInformation<T> type) {
    super(
        spec.isUpsert() ? spec : spec.withScan(StoredForm.hideTombstones(spec.scan())),
        mapper,
        type);
  }

  /** Returns a builder. The method that ends it chooses the type of the records. */
  public static QwpSourceBuilder builder() {
    return new QwpSourceBuilder();
  }
}
