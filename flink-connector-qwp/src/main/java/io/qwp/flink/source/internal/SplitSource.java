package io.qwp.flink.source.internal;

import io.qwp.client.table.scan.internal.query.Relation;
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
 * The source behind both {@code QwpSource} and Flink SQL. An enumerator cuts the read into time
 * ranges, and the readers turn each range's rows into records with the given mapper.
 */
@Internal
public class SplitSource<T>
    implements Source<T, QwpSplit, EnumeratorState>, ResultTypeQueryable<T>, LineageVertexProvider {
  private static final long serialVersionUID = 1L;

  private final ReadSpec spec;
  private final BatchMapper<T> mapper;
  private final TypeInformation<T> type;

  public SplitSource(ReadSpec spec, BatchMapper<T> mapper, TypeInformation<T> type) {
    // Only Row and RowData have a RowKind, so only they can represent a delete.
    Class<T> records = type.getTypeClass();
    this.spec = spec.withDeletes(records == Row.class || RowData.class.isAssignableFrom(records));
    this.mapper = mapper;
    this.type = type;
  }

  /** The table, view or query that is read. */
  public Relation relation() {
    return spec.scan().relation();
  }

  @Override
  public Boundedness getBoundedness() {
    return spec.isBounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public TypeInformation<T> getProducedType() {
    return type;
  }

  @Override
  public LineageVertex getLineageVertex() {
    return QwpLineage.source(spec.config(), spec.scan().relation().name(), getBoundedness());
  }

  @Override
  public SourceReader<T, QwpSplit> createReader(SourceReaderContext context) {
    return new QwpSourceReader<>(context, spec, mapper);
  }

  @Override
  public SplitEnumerator<QwpSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<QwpSplit> context) {
    return restoreEnumerator(context, EnumeratorState.INITIAL);
  }

  @Override
  public SplitEnumerator<QwpSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<QwpSplit> context, EnumeratorState state) {
    return new QwpEnumerator(context, spec, state);
  }

  @Override
  public SimpleVersionedSerializer<QwpSplit> getSplitSerializer() {
    return new QwpSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return new EnumeratorStateSerializer();
  }
}
