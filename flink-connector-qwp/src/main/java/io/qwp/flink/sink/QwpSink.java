package io.qwp.flink.sink;

import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.flink.common.QwpLineage;
import io.qwp.flink.sink.internal.ChangeStamper;
import io.qwp.flink.sink.internal.CheckpointObserver;
import io.qwp.flink.sink.internal.JobSettings;
import io.qwp.flink.sink.internal.KeyPartitioning;
import io.qwp.flink.sink.internal.PreparedLogSerializer;
import io.qwp.flink.sink.internal.QwpCommitter;
import io.qwp.flink.sink.internal.QwpWriter;
import io.qwp.flink.sink.internal.SinkBase;
import io.qwp.flink.sink.internal.SinkSettings;
import io.qwp.flink.sink.internal.SinkWriters;
import io.qwp.flink.sink.internal.UncopiedInput;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.jspecify.annotations.Nullable;

/**
 * Writes a stream to QuestDB, exactly once by default.
 *
 * <pre>{@code
 * trades.sinkTo(
 *     QwpSink.<Trade>builder()
 *         .setUrl("ws::addr=localhost:9000;")
 *         .setTable("trades")
 *         .setType(Trade.class)
 *         .setSymbolColumns("symbol")
 *         .build());
 * }</pre>
 *
 * <p>Rows go to a transaction log and, uncommitted, to the server. They become visible when their
 * checkpoint completes. A ledger in the database records each commit, and one that is in doubt is
 * looked up. The committer is there under every guarantee, so a job can change its guarantee and
 * keep its state.
 *
 * @serial exclude
 */
@PublicEvolving
@SuppressWarnings("InvalidBlockTag") // Javadoc takes @serial on a class, and fails without it.
public final class QwpSink<T>
    implements SinkBase<T>,
        SupportsCommitter<PreparedLog>,
        SupportsWriterState<T, PreparedLog>,
        SupportsPreWriteTopology<T>,
        SupportsPreCommitTopology<PreparedLog, PreparedLog>,
        LineageVertexProvider {
  private static final long serialVersionUID = 1L;

  private final SinkSettings<T> settings;

  /** No runtime context tells these, so they are read while Flink expands the sink in its graph. */
  private JobSettings job = JobSettings.ASSUMED;

  private transient @Nullable Consumer<DataStream<?>> beside;

  QwpSink(SinkSettings<T> settings) {
    this.settings = settings;
  }

  /** Returns a builder for a sink of elements of type {@code T}. */
  public static <T> QwpSinkBuilder<T> builder() {
    return new QwpSinkBuilder<>();
  }

  @Internal
  @Override
  public DataStream<T> addPreWriteTopology(DataStream<T> input) {
    job = JobSettings.of(input.getExecutionEnvironment(), settings.spec().exactlyOnce());
    settings.spec().checkTimestamp();
    return UncopiedInput.of(
        ChangeStamper.addTo(KeyPartitioning.apply(input, this, settings.spec()), this, settings));
  }

  @Internal
  @Override
  public DataStream<CommittableMessage<PreparedLog>> addPreCommitTopology(
      DataStream<CommittableMessage<PreparedLog>> logs) {
    if (beside != null) {
      beside.accept(logs);
    }
    return CheckpointObserver.addTo(logs, settings, job);
  }

  @Internal
  @Override
  public QwpWriter<T> createWriter(WriterInitContext context) {
    return restoreWriter(context, List.of());
  }

  @Internal
  @Override
  public QwpWriter<T> restoreWriter(WriterInitContext context, Collection<PreparedLog> state) {
    return SinkWriters.create(settings, job, context, state);
  }

  @Internal
  @Override
  public SimpleVersionedSerializer<PreparedLog> getWriterStateSerializer() {
    return new PreparedLogSerializer();
  }

  @Internal
  @Override
  public Committer<PreparedLog> createCommitter(CommitterInitContext context) {
    return new QwpCommitter(settings, job, context);
  }

  @Internal
  @Override
  public SimpleVersionedSerializer<PreparedLog> getCommittableSerializer() {
    return new PreparedLogSerializer();
  }

  @Internal
  @Override
  public SimpleVersionedSerializer<PreparedLog> getWriteResultSerializer() {
    return new PreparedLogSerializer();
  }

  /** Lets a table sink add operators of its own, which see the end of every writer. */
  @Internal
  public void onTopology(Consumer<DataStream<?>> beside) {
    this.beside = beside;
  }

  /** The validated options, for the table sink. */
  @Internal
  public SinkSettings<T> settings() {
    return settings;
  }

  @Override
  public LineageVertex getLineageVertex() {
    return QwpLineage.sink(
        settings.spec().connection(), Stream.ofNullable(settings.spec().table()).toList());
  }
}
