package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.internal.commit.LogRecorder;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.encode.RowEncoder;
import io.qwp.client.table.write.internal.ledger.Origin;
import io.qwp.client.table.write.internal.link.RemoteServer;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.log.LogManifest;
import io.qwp.client.table.write.internal.log.LogStorage;
import io.qwp.client.table.write.internal.log.PreparedLog;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first phase of a two-phase write: appends rows to a transaction log, and commits nothing. Not
 * thread-safe.
 *
 * <p>Opening a writer finds or creates its table, and retries while the server is unreachable.
 */
public final class LogWriter<T> implements AutoCloseable {
  private final ServerLink link;
  private final TaskPlace place;
  private final Origin origin;
  private final Duration retention;
  private final LogRecorder recorder;
  private final RowEncoder<T> encoder;

  /** The markers of earlier attempts, each with the time at which it was first restored. */
  private final List<LogManifest> inherited = new ArrayList<>();

  private @Nullable LogManifest marker;

  private LogWriter(
      WriteSpec<T> spec,
      TaskPlace place,
      ServerLink link,
      LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    this.link = link;
    this.place = place;
    retention = options.retention();
    try {
      link.greet();
      origin = link.origin();
      recorder = new LogRecorder(spec, link, place.newWriter(), origin, storage, options, listener);
      encoder = new RowEncoder<>(spec, link, recorder, listener);
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  /**
   * Opens a writer whose committer runs in another task, and will replay every row from the log.
   */
  public static <T> LogWriter<T> open(
      WriteSpec<T> spec,
      TaskPlace place,
      LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    return new LogWriter<>(
        spec, place, new ServerLink(spec, new RemoteServer(spec), 0), storage, options, listener);
  }

  /**
   * Opens a writer that also sends its rows at once in open transactions, so that the committer
   * only has to send the commit. The two share their connections and one thread, and are closed
   * together.
   */
  public static <T> LogWriter<T> openBeside(
      LogCommitter committer, WriteSpec<T> spec, TaskPlace place, WriteListener listener) {
    return new LogWriter<>(
        spec, place, committer.link, committer.storage, committer.options, listener);
  }

  /**
   * Restores the {@link #state} of earlier attempts. Their markers stay in checkpoints for the
   * retention period, so that the loss of their last rows is detected even after another restart.
   */
  public void inherit(Collection<PreparedLog> state) {
    long now = nowMicros();
    state.stream()
        .map(log -> log.manifest)
        .filter(log -> !log.isForeignTo(place.job(), origin.database()))
        .sorted(Comparator.comparingLong(log -> log.writer().restoredCheckpoint()))
        .forEach(log -> inherited.add(log.createdMicros() == 0 ? log.marker(now) : log));
  }

  /** The writer's checkpoint state: a few bytes for each recent attempt. */
  public List<PreparedLog> state() {
    return Stream.concat(inherited.stream(), Stream.ofNullable(marker))
        .map(PreparedLog::new)
        .toList();
  }

  /**
   * Copies the element into the log.
   *
   * @throws BadRowException if it, or an earlier row, cannot be stored and must not be dropped
   */
  public void write(T element) {
    encoder.write(element);
  }

  /**
   * Whether rows are identified by a generated id, so that an element that another writer writes
   * again is stored twice.
   */
  public boolean stampsIdentity() {
    return encoder.stampsIdentity();
  }

  /**
   * Makes the rows since the last call durable, and starts a new log.
   *
   * @return what to commit, in order: markers that hold no rows, and the log if there is one
   */
  public List<PreparedLog> prepare() {
    encoder.endTransaction();
    recorder.confirm();
    LogManifest log = recorder.finish();
    List<PreparedLog> prepared = new ArrayList<>(inherited.stream().map(PreparedLog::new).toList());
    long expiry = nowMicros() - TimeUnit.MICROSECONDS.convert(retention);
    inherited.removeIf(earlier -> earlier.createdMicros() <= expiry);
    if (log != null) {
      prepared.add(new PreparedLog(log.copy()));
      marker = log.marker(0);
    } else if (marker != null) {
      prepared.add(new PreparedLog(marker));
    }
    return prepared;
  }

  /** Deletes the rows that were not prepared. */
  @Override
  public void close() {
    link.close();
    recorder.discard();
  }

  private static long nowMicros() {
    return System.currentTimeMillis() * 1000;
  }
}
