package io.qwp.flink.source;

import io.qwp.flink.source.internal.SplitSource;
import io.qwp.flink.common.QwpLineage;
import io.qwp.flink.source.enumerator.EnumeratorState;
import io.qwp.flink.source.enumerator.EnumeratorStateSerializer;
import io.qwp.flink.source.enumerator.QwpEnumerator;
import io.qwp.flink.source.mapper.BatchMapper;
import io.qwp.flink.source.reader.QwpSourceReader;
import io.qwp.flink.source.split.QwpSplit;
import io.qwp.flink.source.split.QwpSplitSerializer;
import io.qwp.flink.source.split.ReadSpec;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;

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
    super(spec, mapper, type);
  }

  /** Returns a builder. The method that ends it chooses the type of the records. */
  public static QwpSourceBuilder builder() {
    return new QwpSourceBuilder();
  }
}
