package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.LogCommitter;
import io.qwp.client.table.write.internal.log.PreparedLog;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An operator between the writer and the committer that forwards logs unchanged. It receives the
 * checkpoint notifications that Flink gives to neither of them.
 *
 * <p>When a checkpoint is aborted, it rolls back that checkpoint's open transactions. The log
 * stays: Flink does not rewind the stream, so those rows commit with the next checkpoint that
 * completes. Correctness does not depend on the notification, which may come late or never.
 *
 * <p>When a savepoint is taken, it pins the logs that the savepoint refers to. A failover goes back
 * to the last checkpoint, and would otherwise delete them as orphans.
 */
@Internal
public final class CheckpointObserver
    extends AbstractStreamOperator<CommittableMessage<PreparedLog>>
    implements OneInputStreamOperator<
        CommittableMessage<PreparedLog>, CommittableMessage<PreparedLog>> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointObserver.class);
  private static final String NAME = "Checkpoint observer";

  private final SinkSettings<?> settings;
  private final JobSettings job;
  private final NavigableMap<Long, PreparedLog> logsByCheckpoint = new TreeMap<>();

  /** The last log that is in a file, and its checkpoint, until that or a later one completes. */
  private transient @Nullable PreparedLog lastFile;

  private long lastFileCheckpoint;
  private transient @Nullable QwpCommitter committer;
  private transient boolean sweptOrphans;

  private CheckpointObserver(SinkSettings<?> settings, JobSettings job) {
    this.settings = settings;
    this.job = job;
  }

  public static DataStream<CommittableMessage<PreparedLog>> addTo(
      DataStream<CommittableMessage<PreparedLog>> logs, SinkSettings<?> settings, JobSettings job) {
    SingleOutputStreamOperator<CommittableMessage<PreparedLog>> observed =
        logs.transform(NAME, logs.getType(), new CheckpointObserver(settings, job));
    // On Flink 1.20 an operator starts a new chain by default.
    ((PhysicalTransformation<?>) observed.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    // Flink demands a uid of all the sink's operators or of none.
    boolean writerHasUid = logs.getTransformation().getInputs().get(0).getUid() != null;
    return writerHasUid ? observed.uid(NAME) : observed;
  }

  @Override
  public void open() {
    committer = QwpCommitter.chained(settings);
  }

  @Override
  public void processElement(StreamRecord<CommittableMessage<PreparedLog>> element) {
    if (element.getValue() instanceof CommittableWithLineage<PreparedLog> message
        && message.getCommittable().rows() > 0) {
      long checkpointId = FlinkLine.checkpointOf(message);
      if (committer != null) {
        logsByCheckpoint.put(checkpointId, message.getCommittable());
      }
      if (message.getCommittable().isInFile()) {
        lastFile = message.getCommittable();
        lastFileCheckpoint = checkpointId;
      }
    }
    output.collect(element);
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long checkpointId, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    if (lastFile != null && options.getCheckpointType().isSavepoint()) {
      lastFile.pin(new FlinkLogStorage());
    }
    return super.snapshotState(checkpointId, timestamp, options, streams);
  }

  @Override
  public void notifyCheckpointAborted(long checkpointId) {
    PreparedLog log = logsByCheckpoint.remove(checkpointId);
    if (committer != null && log != null) {
      committer.logs().rollBack(log);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    logsByCheckpoint.headMap(checkpointId, true).clear();
    if (lastFileCheckpoint <= checkpointId) {
      lastFile = null;
    }
    // Wait for a completed checkpoint, which shows that every subtask has replayed its
    // restored logs.
    if (!sweptOrphans && getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      sweptOrphans = true;
      deleteOrphans();
    }
  }

  private void deleteOrphans() {
    Duration age = settings.orphanAge();
    String directory = settings.logIn(job).directory();
    if (age == null || directory == null) {
      return;
    }
    try {
      int deleted =
          LogCommitter.deleteLogsBefore(Instant.now().minus(age), new FlinkLogStorage(), directory);
      LOG.info("Deleted {} transaction logs older than {} from {}.", deleted, age, directory);
    } catch (IOException e) {
      LOG.warn("Could not delete the old transaction logs in {}.", directory, e);
    }
  }
}
