package io.qwp.client.config;

import io.qwp.client.error.QwpConfigException;
import java.util.List;

/** Validates the rules that involve more than one key. */
final class Combinations {
  /** The size of a journal segment's header plus the header of one frame in it. */
  private static final int SEGMENT_OVERHEAD = 32;

  private final QwpConfig config;

  private Combinations(QwpConfig config) {
    this.config = config;
  }

  static void check(QwpConfig config) {
    Combinations rules = new Combinations(config);
    rules.checkTransport();
    rules.checkCredentials();
    rules.checkTls();
    rules.checkFlushing();
    rules.checkJournal();
    rules.checkQueriesAndPool();
  }

  private void checkTransport() {
    refuse(!config.isSet(Keys.ADDR), "addr is missing; write ws::addr=host:9000;");
    int endpoints = config.endpoints().size();
    refuse(config.scheme() == Scheme.UDP && endpoints > 1, "udp:: takes exactly one addr");
  }

  private void checkCredentials() {
    needs(Keys.USERNAME, Keys.PASSWORD);
    needs(Keys.PASSWORD, Keys.USERNAME);
    refuse(
        config.isSet(Keys.TOKEN) && config.isSet(Keys.USERNAME),
        "set either token, or username and password, not both");
    refuse(
        config.isSet(Keys.SERVICE_ACCOUNT) && !config.get(Keys.SESSION_LOGIN),
        "service_account needs session_login=on");
  }

  private void checkTls() {
    for (ConfigKey<?> key : List.of(Keys.TLS_VERIFY, Keys.TLS_ROOTS, Keys.TLS_ROOTS_PASSWORD)) {
      refuse(
          config.isSet(key) && config.scheme() != Scheme.WSS,
          key + " needs TLS; start the string with wss::");
    }
    needs(Keys.TLS_ROOTS_PASSWORD, Keys.TLS_ROOTS);
    refuse(
        config.isSet(Keys.TLS_ROOTS) && !config.get(Keys.TLS_VERIFY),
        "tls_roots has no effect with tls_verify=unsafe_off; remove one of them");
  }

  private void checkFlushing() {
    refuse(
        !config.get(Keys.AUTO_FLUSH) && config.hasFlushTrigger(),
        "auto_flush=off contradicts a positive auto_flush_rows, auto_flush_interval or"
            + " auto_flush_bytes; remove one of them");
    refuse(
        config.explicit(Keys.TRANSACTION).orElse(null) == TransactionMode.OFF
            && !config.hasFlushTrigger(),
        "transaction=off needs an auto-flush trigger; with none, rows wait for flush() in a"
            + " transaction, so write transaction=strict or transaction=on");
    refuse(
        config.get(Keys.FLUSH_WAIT) == FlushWait.DURABLE && !config.get(Keys.REQUEST_DURABLE_ACK),
        "flush_wait=durable contradicts request_durable_ack=off");
    refuse(
        config.get(Keys.HEADER_FREE_HANDSHAKE)
            && config.get(Keys.REQUEST_DURABLE_ACK)
            && config.get(Keys.DURABLE_ACK) != DurableAck.REPLICATED,
        "header_free_handshake=on can ask only for request_durable_ack=replicated");
  }

  private void checkJournal() {
    refuse(
        config.find(Keys.SF_DIR).filter(dir -> (dir + "/").startsWith("~/")).isPresent(),
        "sf_dir starts with ~, which only a shell expands; write the whole path");
    refuse(
        config.isSet(Keys.SF_SYNC_INTERVAL_MILLIS)
            && config.get(Keys.SF_DURABILITY) != Durability.PERIODIC,
        "sf_sync_interval_millis needs sf_durability=periodic");
    needs(Keys.CATCH_UP_CAP_GAP_MIN_ESCALATION_WINDOW_MILLIS, Keys.SF_DIR);
    if (config.get(Keys.SF_DURABILITY) != Durability.MEMORY) {
      needs(Keys.SF_DURABILITY, Keys.SF_DIR);
    }
    long oneSegment = config.get(Keys.SF_MAX_SEGMENT_BYTES) + SEGMENT_OVERHEAD;
    refuse(
        config.isSet(Keys.SF_DIR) && config.get(Keys.SF_MAX_TOTAL_BYTES) < oneSegment,
        "sf_max_total_bytes must hold one segment, which is %d bytes; raise it or lower sf_max_segment_bytes"
            .formatted(oneSegment));
  }

  private void checkQueriesAndPool() {
    refuse(
        config.isSet(Keys.COMPRESSION_LEVEL) && config.get(Keys.COMPRESSION) == Compression.RAW,
        "compression_level needs compression=zstd or compression=auto");
    ordered(Keys.FAILOVER_BACKOFF_INITIAL_MS, Keys.FAILOVER_BACKOFF_MAX_MS);
    ordered(Keys.SENDER_POOL_MIN, Keys.SENDER_POOL_MAX);
    ordered(Keys.QUERY_POOL_MIN, Keys.QUERY_POOL_MAX);
    if (config.get(Keys.LAZY_CONNECT)) {
      refuse(
          config.get(Keys.INITIAL_CONNECT_RETRY) != InitialConnect.ASYNC,
          "lazy_connect=on means initial_connect_retry=async; remove one of them");
      refuse(
          config.get(Keys.QUERY_POOL_MIN) > 0,
          "lazy_connect=on means query_pool_min=0; remove one of them");
    }
  }

  private void needs(ConfigKey<?> key, ConfigKey<?> other) {
    refuse(config.isSet(key) && !config.isSet(other), key + " needs " + other + " as well");
  }

  private <T extends Comparable<T>> void ordered(ConfigKey<T> low, ConfigKey<T> high) {
    refuse(
        config.get(low).compareTo(config.get(high)) > 0,
        "%s (%s) is above %s (%s)".formatted(low, config.get(low), high, config.get(high)));
  }

  private static void refuse(boolean broken, String message) {
    if (broken) {
      throw new QwpConfigException(message);
    }
  }
}
