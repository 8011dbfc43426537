package io.qwp.client.table.write;

import io.qwp.client.table.write.internal.LogManifest;
import io.qwp.client.table.write.internal.LogRecorder;
import io.qwp.client.table.write.internal.RemoteServer;
import io.qwp.client.table.write.internal.RowEncoder;
import io.qwp.client.table.write.internal.ServerLink;
import java.util.Optional;

/**
 * The first half of a two-phase write: it logs rows, and commits none. Not thread-safe.
 *
 * <p>Opening a writer finds or creates its table, and waits for the server if it must.
 */
public final class LogWriter<T> implements AutoCloseable {
  private final ServerLink link;
  private final LogRecorder recorder;
  private final RowEncoder<T> encoder;

  private LogWriter(
      WriteSpec<T> spec,
      ServerLink link,
      LogStorage storage,
      LogOptions options,
      WriteListener listener) {
    this.link = link;
    try {
      recorder = new LogRecorder(spec, link, storage, options, listener);
      link.greet();
      encoder = new RowEncoder<>(spec, link, recorder, listener);
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  /** A writer whose committer runs elsewhere, and so has to send every row from the log. */
  public static <T> LogWriter<T> open(
      WriteSpec<T> spec, LogStorage storage, LogOptions options, WriteListener listener) {
    return new LogWriter<>(
        spec, new ServerLink(spec, new RemoteServer(spec), 0), storage, options, listener);
  }

  /**
   * A writer that also sends its rows ahead, in open transactions that the committer only has to
   * commit. The two share their connections and one thread, and are closed together.
   */
  public static <T> LogWriter<T> openBeside(
      LogCommitter committer, WriteSpec<T> spec, WriteListener listener) {
    return new LogWriter<>(spec, committer.link, committer.storage, committer.options, listener);
  }

  /**
   * Copies the element into the log.
   *
   * @throws BadRowException if it, or an earlier row, cannot be stored and must not be dropped
   */
  public void write(T element) {
    encoder.write(element);
  }

  /** Whether writing the same element again, as another writer, would store it twice. */
  public boolean stampsIdentity() {
    return encoder.stampsIdentity();
  }

  /** Makes the rows since the last call durable, if there are any, and starts a new log. */
  public Optional<PreparedLog> prepare() {
    encoder.endTransaction();
    recorder.confirm();
    return Optional.ofNullable(recorder.finish()).map(LogManifest::copy).map(PreparedLog::new);
  }

  /** Deletes the rows that were not prepared. */
  @Override
  public void close() {
    link.close();
    recorder.discard();
  }
}
