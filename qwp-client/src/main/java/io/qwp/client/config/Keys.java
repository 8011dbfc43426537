package io.qwp.client.config;

import static io.qwp.client.config.ConfigKey.Scope.ALL;
import static io.qwp.client.config.ConfigKey.Scope.UDP;
import static io.qwp.client.config.ConfigKey.Scope.WEB_SOCKET;
import static io.qwp.client.config.ValueType.SWITCH;
import static io.qwp.client.config.ValueType.TEXT;
import static io.qwp.client.config.ValueType.choice;
import static io.qwp.client.config.ValueType.count;
import static io.qwp.client.config.ValueType.interval;
import static io.qwp.client.config.ValueType.matching;
import static io.qwp.client.config.ValueType.size;
import static io.qwp.client.config.ValueType.timeout;
import static io.qwp.client.config.ValueType.words;

import io.qwp.client.config.ConfigKey.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Every key of the connect string, as a typed constant for {@link QwpConfig#get} and the builders'
 * {@code set}. A constant has its key's name in upper case. Times are in milliseconds, sizes are in
 * bytes, and a flush trigger that is {@code off} reads as 0. The manual's connect-string page
 * describes each key and its default.
 */
public final class Keys {
  private static final Map<String, ConfigKey<?>> BY_NAME = new LinkedHashMap<>();
  private static final Map<String, String> ALIASES =
      Map.of(
          "user",
          "username",
          "pass",
          "password",
          "sf_max_bytes",
          "sf_max_segment_bytes",
          "catchup_cap_gap_min_escalation_window_millis",
          "catch_up_cap_gap_min_escalation_window_millis");
  private static final long MIB = 1 << 20;
  private static final String REFERENCE = "\\$\\{(env|file):[^{}]*}";
  private static final long NO_MIN = Long.MIN_VALUE;

  // Connecting

  public static final ConfigKey<String> ADDR = define("addr", ALL, TEXT, c -> null);
  public static final ConfigKey<String> USERNAME =
      optional("username", matching("a name with no ':' in it", "[^:]+|" + REFERENCE));
  public static final ConfigKey<String> PASSWORD = optional("password", TEXT);
  public static final ConfigKey<String> TOKEN =
      optional(
          "token",
          matching("ASCII with no spaces, and no 'Bearer' before it", "[!-~]+|" + REFERENCE));
  public static final ConfigKey<Boolean> SESSION_LOGIN =
      derived("session_login", SWITCH, c -> c.isSet(Keys.SERVICE_ACCOUNT));
  public static final ConfigKey<String> SERVICE_ACCOUNT = optional("service_account", TEXT);
  public static final ConfigKey<Boolean> TLS_VERIFY =
      key(
          "tls_verify",
          words("on or unsafe_off", Map.of("on", true, "true", true, "unsafe_off", false)),
          true);
  public static final ConfigKey<String> TLS_ROOTS = optional("tls_roots", TEXT);
  public static final ConfigKey<String> TLS_ROOTS_PASSWORD = optional("tls_roots_password", TEXT);
  public static final ConfigKey<Long> CONNECT_TIMEOUT = key("connect_timeout", timeout(1), 15_000L);
  public static final ConfigKey<Long> AUTH_TIMEOUT_MS =
      derived("auth_timeout_ms", timeout(1), c -> c.get(CONNECT_TIMEOUT));
  public static final ConfigKey<Long> CLOSE_HANDSHAKE_TIMEOUT_MS =
      derived("close_handshake_timeout_ms", timeout(1), c -> c.get(CONNECT_TIMEOUT));
  public static final ConfigKey<Long> SEND_TIMEOUT_MS = key("send_timeout_ms", timeout(1), 60_000L);
  public static final ConfigKey<String> CLIENT_ID =
      key("client_id", matching("printable ASCII", "[ -~]+"), "qwp-java/1");
  public static final ConfigKey<String> ZONE = optional("zone", TEXT);
  public static final ConfigKey<Boolean> HEADER_FREE_HANDSHAKE =
      key("header_free_handshake", SWITCH, false);
  public static final ConfigKey<Long> HEADER_FREE_WAIT_MS =
      key("header_free_wait_ms", timeout(0), 250L);

  // Flushing and transactions

  public static final ConfigKey<Boolean> AUTO_FLUSH = define("auto_flush", ALL, SWITCH, c -> true);
  public static final ConfigKey<Integer> AUTO_FLUSH_ROWS =
      define("auto_flush_rows", ALL, count(0).orOff(0), c -> c.get(AUTO_FLUSH) ? 1000 : 0);
  public static final ConfigKey<Long> AUTO_FLUSH_INTERVAL =
      define("auto_flush_interval", ALL, interval(0).orOff(0L), c -> c.get(AUTO_FLUSH) ? 100L : 0L);
  public static final ConfigKey<Long> AUTO_FLUSH_BYTES =
      define("auto_flush_bytes", ALL, size(0, Integer.MAX_VALUE).orOff(0L), c -> null);
  public static final ConfigKey<TransactionMode> TRANSACTION =
      derived(
          "transaction",
          choice(
              TransactionMode.class,
              Map.of("true", TransactionMode.ON, "false", TransactionMode.OFF)),
          c ->
              c.scheme() == Scheme.UDP || c.hasFlushTrigger()
                  ? TransactionMode.OFF
                  : TransactionMode.STRICT);
  public static final ConfigKey<FlushWait> FLUSH_WAIT =
      key("flush_wait", choice(FlushWait.class), FlushWait.NONE);
  public static final ConfigKey<Long> ACK_TIMEOUT_MS = key("ack_timeout_ms", timeout(1), 15_000L);
  public static final ConfigKey<Long> CLOSE_FLUSH_TIMEOUT_MILLIS =
      key("close_flush_timeout_millis", timeout(NO_MIN), 60_000L);

  /** {@code request_durable_ack}: where rows must be before they count as acknowledged. */
  public static final ConfigKey<DurableAck> DURABLE_ACK =
      derived(
          "request_durable_ack",
          new ValueType<>("one of off, local, replicated and local,replicated", DurableAck::parse),
          c -> c.get(FLUSH_WAIT) == FlushWait.DURABLE ? DurableAck.REPLICATED : DurableAck.OFF);

  /**
   * {@code request_durable_ack} as a boolean. It reads as true for any level, and setting it to
   * true requests {@link DurableAck#REPLICATED}.
   */
  public static final ConfigKey<Boolean> REQUEST_DURABLE_ACK =
      DURABLE_ACK.as(tier -> tier != DurableAck.OFF);

  public static final ConfigKey<Long> DURABLE_ACK_KEEPALIVE_INTERVAL_MILLIS =
      key("durable_ack_keepalive_interval_millis", interval(NO_MIN).orOff(0L), 200L);
  public static final ConfigKey<Long> KEEPALIVE_INTERVAL_MILLIS =
      key("keepalive_interval_millis", interval(NO_MIN).orOff(0L), 30_000L);
  public static final ConfigKey<Long> MAX_FRAME_BYTES =
      optional("max_frame_bytes", size(64, 16 * MIB));
  public static final ConfigKey<Integer> MAX_UNCOMMITTED_ROWS =
      optional("max_uncommitted_rows", count(1));
  public static final ConfigKey<Integer> MAX_NAME_LEN =
      define("max_name_len", ALL, count(16), c -> 127);
  public static final ConfigKey<Boolean> DELTA_SYMBOLS = key("delta_symbols", SWITCH, true);
  public static final ConfigKey<Boolean> GORILLA = define("gorilla", ALL, SWITCH, c -> true);
  public static final ConfigKey<Boolean> SYMBOL_DICT_RESET = key("symbol_dict_reset", SWITCH, true);
  public static final ConfigKey<Integer> SYMBOL_DICT_RESET_THRESHOLD =
      key("symbol_dict_reset_threshold", count(1, 1_000_000), 100_000);
  public static final ConfigKey<Integer> ERROR_INBOX_CAPACITY =
      define("error_inbox_capacity", ALL, count(16), c -> 256);
  public static final ConfigKey<Integer> CONNECTION_LISTENER_INBOX_CAPACITY =
      key("connection_listener_inbox_capacity", count(1), 64);

  // A sender's reconnection

  public static final ConfigKey<InitialConnect> INITIAL_CONNECT_RETRY =
      derived(
          "initial_connect_retry",
          choice(
              InitialConnect.class,
              Map.of(
                  "on", InitialConnect.SYNC,
                  "true", InitialConnect.SYNC,
                  "false", InitialConnect.OFF)),
          Keys::initialConnect);
  public static final ConfigKey<Boolean> RECONNECT = key("reconnect", SWITCH, true);
  public static final ConfigKey<Long> RECONNECT_INITIAL_BACKOFF_MILLIS =
      derived(
          "reconnect_initial_backoff_millis",
          timeout(1),
          c -> Math.min(100, c.explicit(Keys.RECONNECT_MAX_BACKOFF_MILLIS).orElse(100L)));
  public static final ConfigKey<Long> RECONNECT_MAX_BACKOFF_MILLIS =
      derived(
          "reconnect_max_backoff_millis",
          timeout(1),
          c -> Math.max(5000, c.get(RECONNECT_INITIAL_BACKOFF_MILLIS)));
  public static final ConfigKey<Long> RECONNECT_MAX_DURATION_MILLIS =
      key("reconnect_max_duration_millis", interval(0), 300_000L);
  public static final ConfigKey<Integer> RECONNECT_MAX_ATTEMPTS =
      key("reconnect_max_attempts", count(0), 0);
  public static final ConfigKey<Integer> MAX_FRAME_REJECTIONS =
      key("max_frame_rejections", count(1), 4);
  public static final ConfigKey<Long> POISON_MIN_ESCALATION_WINDOW_MILLIS =
      key("poison_min_escalation_window_millis", interval(0), 300_000L);

  // The replay queue and the journal

  public static final ConfigKey<String> SF_DIR = optional("sf_dir", TEXT);
  public static final ConfigKey<String> SENDER_ID =
      key("sender_id", matching("letters, digits, '_' and '-'", "[A-Za-z0-9_-]+"), "default");
  public static final ConfigKey<Long> SF_MAX_SEGMENT_BYTES =
      key("sf_max_segment_bytes", size(1, 1024 * MIB), 4 * MIB);
  public static final ConfigKey<Long> SF_MAX_TOTAL_BYTES =
      derived(
          "sf_max_total_bytes",
          size(1, Long.MAX_VALUE),
          c -> Math.max((c.isSet(SF_DIR) ? 10_240 : 128) * MIB, 2 * c.get(SF_MAX_SEGMENT_BYTES)));
  public static final ConfigKey<Long> SF_APPEND_DEADLINE_MILLIS =
      key("sf_append_deadline_millis", timeout(1), 30_000L);
  public static final ConfigKey<Boolean> SF_WAIT_WHEN_FULL = key("sf_wait_when_full", SWITCH, true);
  public static final ConfigKey<Durability> SF_DURABILITY =
      key("sf_durability", choice(Durability.class), Durability.APPEND);
  public static final ConfigKey<Long> SF_SYNC_INTERVAL_MILLIS =
      key("sf_sync_interval_millis", timeout(1), 5000L);
  public static final ConfigKey<Boolean> DRAIN_ORPHANS = key("drain_orphans", SWITCH, false);
  public static final ConfigKey<Long> ORPHAN_SCAN_INTERVAL_MILLIS =
      key("orphan_scan_interval_millis", timeout(0), 30_000L);
  public static final ConfigKey<Integer> MAX_BACKGROUND_DRAINERS =
      key("max_background_drainers", count(0), 4);
  public static final ConfigKey<Long> CATCH_UP_CAP_GAP_MIN_ESCALATION_WINDOW_MILLIS =
      key("catch_up_cap_gap_min_escalation_window_millis", interval(0), 300_000L);

  // Queries

  public static final ConfigKey<Target> TARGET = key("target", choice(Target.class), Target.ANY);
  public static final ConfigKey<Boolean> FAILOVER = key("failover", SWITCH, true);
  public static final ConfigKey<Integer> FAILOVER_MAX_ATTEMPTS =
      key("failover_max_attempts", count(1), 8);
  public static final ConfigKey<Long> FAILOVER_BACKOFF_INITIAL_MS =
      derived(
          "failover_backoff_initial_ms",
          timeout(1),
          c -> Math.min(50, c.explicit(Keys.FAILOVER_BACKOFF_MAX_MS).orElse(50L)));
  public static final ConfigKey<Long> FAILOVER_BACKOFF_MAX_MS =
      derived(
          "failover_backoff_max_ms",
          timeout(1),
          c -> Math.max(1000, c.get(FAILOVER_BACKOFF_INITIAL_MS)));
  public static final ConfigKey<Long> FAILOVER_MAX_DURATION_MS =
      key("failover_max_duration_ms", interval(0), 30_000L);
  public static final ConfigKey<Integer> MAX_BATCH_ROWS =
      optional("max_batch_rows", count(1, 1 << 20));
  public static final ConfigKey<Long> INITIAL_CREDIT =
      key("initial_credit", size(0, Long.MAX_VALUE), 0L);
  public static final ConfigKey<Integer> BUFFER_POOL_SIZE = key("buffer_pool_size", count(1), 4);
  public static final ConfigKey<Compression> COMPRESSION =
      key("compression", choice(Compression.class), Compression.RAW);
  public static final ConfigKey<Integer> COMPRESSION_LEVEL =
      key("compression_level", count(1, 22), 1);
  public static final ConfigKey<Long> QUERY_TIMEOUT_MS = key("query_timeout_ms", timeout(0), 0L);
  public static final ConfigKey<Long> QUERY_CLOSE_TIMEOUT_MS =
      key("query_close_timeout_ms", timeout(0), 5000L);
  public static final ConfigKey<Long> SERVER_INFO_TIMEOUT_MS =
      key("server_info_timeout_ms", timeout(1), 5000L);

  // The pool

  public static final ConfigKey<Boolean> LAZY_CONNECT = key("lazy_connect", SWITCH, false);
  public static final ConfigKey<Integer> SENDER_POOL_MIN = key("sender_pool_min", count(0), 1);
  public static final ConfigKey<Integer> SENDER_POOL_MAX =
      derived("sender_pool_max", count(1), c -> Math.max(4, c.get(SENDER_POOL_MIN)));
  public static final ConfigKey<Integer> QUERY_POOL_MIN =
      derived("query_pool_min", count(0), c -> c.get(LAZY_CONNECT) ? 0 : 1);
  public static final ConfigKey<Integer> QUERY_POOL_MAX =
      derived("query_pool_max", count(1), c -> Math.max(4, c.get(QUERY_POOL_MIN)));
  public static final ConfigKey<Long> ACQUIRE_TIMEOUT_MS =
      key("acquire_timeout_ms", timeout(0), 5000L);
  public static final ConfigKey<Long> IDLE_TIMEOUT_MS =
      key("idle_timeout_ms", interval(0), 60_000L);
  public static final ConfigKey<Long> MAX_LIFETIME_MS =
      key("max_lifetime_ms", interval(0), 1_800_000L);
  public static final ConfigKey<Long> HOUSEKEEPER_INTERVAL_MS =
      key("housekeeper_interval_ms", timeout(100), 5000L);

  // UDP

  public static final ConfigKey<Integer> MAX_DATAGRAM_SIZE =
      define("max_datagram_size", UDP, count(1, 65_507), c -> 1400);
  public static final ConfigKey<Integer> MULTICAST_TTL =
      define("multicast_ttl", UDP, count(0, 255), c -> 0);

  static {
    // Accepted and ignored, so that a string written for another QuestDB client still parses.
    for (String kind : List.of("server", "schema", "parse", "security", "write", "internal")) {
      define("on_" + kind + "_error", ALL, TEXT, c -> null);
    }
    optional("symbol_dict_reset_max_wait_millis", interval(NO_MIN));
  }

  private Keys() {}

  /** Returns every key once, without its aliases. */
  public static List<ConfigKey<?>> all() {
    return List.copyOf(BY_NAME.values());
  }

  static @Nullable ConfigKey<?> named(String name) {
    return BY_NAME.get(ALIASES.getOrDefault(name, name));
  }

  private static InitialConnect initialConnect(QwpConfig config) {
    if (config.get(LAZY_CONNECT)) {
      return InitialConnect.ASYNC;
    }
    boolean tuned = config.setKeys().stream().anyMatch(k -> k.name().startsWith("reconnect_"));
    return tuned ? InitialConnect.SYNC : InitialConnect.OFF;
  }

  private static <T> ConfigKey<T> key(String name, ValueType<T> type, T fallback) {
    return derived(name, type, config -> fallback);
  }

  private static <T> ConfigKey<T> optional(String name, ValueType<T> type) {
    return derived(name, type, config -> null);
  }

  private static <T> ConfigKey<T> derived(
      String name, ValueType<T> type, Function<QwpConfig, @Nullable T> fallback) {
    return define(name, WEB_SOCKET, type, fallback);
  }

  private static <T> ConfigKey<T> define(
      String name, Scope scope, ValueType<T> type, Function<QwpConfig, @Nullable T> fallback) {
    ConfigKey<T> key = new ConfigKey<>(name, scope, type, fallback);
    BY_NAME.put(name, key);
    return key;
  }
}
