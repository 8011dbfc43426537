package io.qwp.client.table.write.internal;

import io.qwp.client.QwpSender;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.config.Scheme;
import io.qwp.client.sender.internal.FrameSender;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.internal.encode.RejectedRows;
import io.qwp.client.table.write.internal.encode.RowEncoder;
import io.qwp.client.table.write.internal.encode.SenderFramer;
import io.qwp.client.table.write.internal.encode.SenderOutput;
import io.qwp.client.table.write.internal.link.RemoteServer;
import io.qwp.client.table.write.internal.link.ServerLink;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.AssumedTargets;
import io.qwp.client.table.write.internal.tables.Targets;
import java.time.Duration;

/**
 * Writes through a {@link FrameSender}, which is needed for a journal on disk ({@code sf_dir}) and
 * for UDP. Rows are checked and encoded as in the other writers.
 */
public final class SenderWriter<T> implements DirectWriter<T> {
  private final Duration commitTimeout;
  private final Targets targets;
  private final RowEncoder<T> encoder;
  private final FrameSender sender;
  private final RejectedRows rejected;
  private final SenderOutput output;

  /**
   * Finds or creates the table, except over UDP.
   *
   * @param name distinguishes this writer's journal from others with the same connect string
   */
  public SenderWriter(WriteSpec<T> spec, String name, WriteListener listener) {
    commitTimeout = spec.commitTimeout();
    boolean udp = spec.connection().scheme() == Scheme.UDP;
    targets = udp ? new AssumedTargets() : greeted(spec);
    rejected = new RejectedRows(spec);
    try {
      sender =
          QwpSender.builder(udp ? spec.connection() : journalled(spec, name))
              .onRejectedRow(rejected)
              .buildFrameSender();
    } catch (RuntimeException e) {
      targets.close();
      throw e;
    }
    output = new SenderOutput(sender, rejected, listener);
    try {
      encoder = new RowEncoder<>(spec, targets, new SenderFramer(spec, sender), output, listener);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Whether the connect string asks for a journal or UDP. */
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
        // Close is also called after a failure or a cancellation, so it must not wait for the
        // server.
        .set(Keys.CLOSE_FLUSH_TIMEOUT_MILLIS, 0L)
        .set(Keys.SF_APPEND_DEADLINE_MILLIS, spec.commitTimeout().toMillis())
        .build();
  }

  @Override
  public void write(T element) {
    takeRejectedRows();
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
    takeRejectedRows();
    encoder.endTransaction();
    output.flush();
  }

  @Override
  public void commit() {
    // A row that is rejected during the wait may add a dead letter, which must be stored too.
    do {
      flush();
      sender.drain(commitTimeout);
    } while (takeRejectedRows());
  }

  @Override
  public void close() {
    try (targets) {
      sender.close();
    }
  }

  /** Returns whether there were any. */
  private boolean takeRejectedRows() {
    boolean any = false;
    for (BadRow row = rejected.poll(); row != null; row = rejected.poll()) {
      encoder.reportRejected(row);
      any = true;
    }
    return any;
  }
}
