package io.qwp.client;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.UndeliveredRow;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * Writes rows to QuestDB.
 *
 * <pre>{@code
 * try (QwpSender sender = QwpSender.fromConfig("ws::addr=localhost:9000;")) {
 *   sender.table("trades").symbol("sym", "ETH-USD").doubleColumn("price", 2615.54).at(instant);
 *   sender.flush();
 * }
 * }</pre>
 *
 * <p>Rows are staged in {@linkplain QwpType typed} columns, and a flush publishes them to a replay
 * queue or a journal. A background thread delivers them from there at least once, through
 * reconnects and failovers. A failure that ends delivery is thrown by the next call, and hands back
 * the rows that were not stored.
 *
 * <p>One thread at a time uses a sender. Any thread may read the watermarks and metrics, and wait
 * for acknowledgements.
 */
public interface QwpSender extends RowBuilder, AutoCloseable {
  /** Builds a sender from a connect string, and connects it. */
  static QwpSender fromConfig(String connectString) {
    return builder(connectString).build();
  }

  /** Connects a sender with a configuration that is already parsed. */
  static QwpSender fromConfig(QwpConfig config) {
    return builder(config).build();
  }

  /** Builds a sender from the connect string in {@code QDB_CLIENT_CONF}, and connects it. */
  static QwpSender fromEnv() {
    return fromConfig(QwpConfig.fromEnv());
  }

  /** Starts from a connect string, to which listeners and further settings can be added. */
  static QwpSenderBuilder builder(String connectString) {
    return new QwpSenderBuilder(QwpConfig.builder(connectString));
  }

  /** Starts a builder from a parsed configuration, to add listeners or override keys. */
  static QwpSenderBuilder builder(QwpConfig config) {
    return new QwpSenderBuilder(config.toBuilder());
  }

  /** Connects a sender that was built unconnected. The first flush does this too. */
  void connect();

  /** Starts a row. Set its columns, then end it with {@code at} or {@code atNow}. */
  QwpSender table(CharSequence name);

  /** Stages an undelivered or rejected row again, with its original column types and timestamp. */
  default void resend(UndeliveredRow row) {
    table(row.table());
    row.types().forEach((name, type) -> column(name, type, row.values().get(name)));
    Instant time = row.timestamp();
    if (time == null) {
      atNow();
    } else {
      boolean nanos = row.timestampType() == QwpType.TIMESTAMP_NANOS;
      at(
          Timestamps.convert(time, row.timestampType()),
          nanos ? ChronoUnit.NANOS : ChronoUnit.MICROS);
    }
  }

  /** Returns a writer of whole objects to one table, which shares this sender's batches. */
  <T> TableWriter<T> writer(String table, RowSchema<T> schema);

  /** Returns a writer of records or POJOs, with the columns of a {@link ClassSchemaBuilder}. */
  default <T> TableWriter<T> writer(String table, Class<T> type) {
    return writer(table, RowSchema.of(type));
  }

  /**
   * Commits the staged rows and any open transaction. It returns once they are in the replay queue
   * or the journal, or with {@code flush_wait} once they are acknowledged. If publishing fails, the
   * rows stay staged.
   */
  void flush();

  /** The same as {@link #flush()}. */
  default void commit() {
    flush();
  }

  /**
   * Flushes without waiting for the server, and returns the last frame's sequence, or -1 for none.
   */
  long flushAndGetSequence();

  /**
   * Discards the open transaction, rows already sent included, without waiting for the server. If
   * rows have gone to a server that lacks rollback, they are discarded and the sender ends.
   *
   * @throws IllegalStateException with {@code transaction=off}
   */
  void rollback();

  /** Drops the staged rows. In a transaction it also rolls back, where the server can. */
  void reset();

  /**
   * Waits until the server has acknowledged this frame and all before it.
   *
   * @throws io.qwp.client.error.AckTimeoutException if it has not in time; delivery goes on
   */
  void waitForAcknowledged(long sequence, Duration timeout);

  /**
   * Waits until the server has acknowledged everything that has been committed. It does not flush.
   */
  void drain(Duration timeout);

  /** The last frame in the replay queue or the journal, or -1. */
  default long publishedSequence() {
    return metrics().delivery().publishedSequence();
  }

  /** The last frame that the server has acknowledged, durably if that was requested, or -1. */
  default long acknowledgedSequence() {
    return metrics().delivery().acknowledgedSequence();
  }

  /** Returns a snapshot of the rows that are waiting for a flush, and of the state of delivery. */
  SenderMetrics metrics();

  /**
   * The rows that this sender accepted but could not deliver, oldest first. The list is complete
   * once the sender is closed. The failure's {@link QwpException#undeliveredRows()} returns the
   * same list.
   */
  List<UndeliveredRow> undeliveredRows();

  /**
   * Flushes, waits up to {@code close_flush_timeout_millis} for acknowledgements, and frees
   * everything. A strict sender discards what {@link #flush()} has not committed. A sender borrowed
   * from a pool goes back to it.
   */
  @Override
  void close();
}
