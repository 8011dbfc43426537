package io.qwp.client.table.write;

import io.qwp.client.QwpSender;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.table.write.internal.AssumedTargets;
import io.qwp.client.table.write.internal.RemoteServer;
import io.qwp.client.table.write.internal.RowEncoder;
import io.qwp.client.table.write.internal.SenderOutput;
import io.qwp.client.table.write.internal.ServerLink;
import io.qwp.client.table.write.internal.Targets;
import java.time.Duration;

/**
 * Writes through a {@link QwpSender}, for what only a sender has: a journal on disk ({@code
 * sf_dir}) and UDP. Rows are checked as by the other writers, but cost more CPU, and one that the
 * server rejects fails the writer whatever the policy for bad rows.
 */
public final class SenderWriter<T> implements DirectWriter<T> {
  private final Duration commitTimeout;
  private final Targets targets;
  private final RowEncoder<T> encoder;
  private final QwpSender sender;
  private final SenderOutput output;

  /**
   * Finds or creates the table, unless the way to the server is UDP.
   *
   * @param name tells this writer's journal from those of others with the same connect string
   */
  public SenderWriter(WriteSpec<T> spec, String name, WriteListener listener) {
    commitTimeout = spec.commitTimeout();
    boolean udp = spec.connection().scheme() == Scheme.UDP;
    targets = udp ? new AssumedTargets() : greeted(spec);
    try {
      sender = QwpSender.fromConfig(udp ? spec.connection() : journalled(spec, name));
    } catch (RuntimeException e) {
      targets.close();
      throw e;
    }
    output = new SenderOutput(spec, sender, listener);
    try {
      encoder = new RowEncoder<>(spec, targets, output, listener);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Whether the connect string asks for what only this writer can do. */
  public static boolean isNeededFor(QwpConfig connection) {
    return connection.scheme() == Scheme.UDP || connection.isSet(Keys.SF_DIR);
  }

  private static ServerLink greeted(WriteSpec<?> spec) {
    ServerLink link = new ServerLink(spec, new RemoteServer(spec), 0);
    link.greet();
    return link;
  }

  private static QwpConfig journalled(WriteSpec<?> spec, String name) {
    QwpConfig given = spec.connection();
    return given.toBuilder()
        .set(Keys.SENDER_ID, given.get(Keys.SENDER_ID) + "-" + name)
        // A close also follows a failure or a cancellation, so it must not wait for the server.
        .set(Keys.CLOSE_FLUSH_TIMEOUT_MILLIS, 0L)
        .set(Keys.SF_APPEND_DEADLINE_MILLIS, spec.commitTimeout().toMillis())
        .build();
  }

  @Override
  public void write(T element) {
    encoder.write(element);
  }

  @Override
  public long pendingBytes() {
    return output.bytes() + encoder.stagedBytes();
  }

  @Override
  public boolean stampsIdentity() {
    return encoder.stampsIdentity();
  }

  @Override
  public void flush() {
    encoder.endTransaction();
    output.flush();
  }

  @Override
  public void commit() {
    flush();
    sender.drain(commitTimeout);
  }

  @Override
  public void close() {
    try (targets;
        sender) {
      sender.reset();
    }
  }
}
