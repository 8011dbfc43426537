package io.qwp.server.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a test server. The defaults match a released open-source QuestDB 10. {@link
 * Builder} describes each setting.
 */
public record ServerSettings(
    long maxUncommittedRows,
    int maxFrameBytes,
    int sendBufferBytes,
    int maxDictionaryEntries,
    Duration queryTimeout,
    Duration idleTimeout,
    int connectionLimit,
    Role role,
    @Nullable String zone,
    boolean rollback,
    boolean localAcks,
    boolean replicatedAcks,
    Duration uploadWindow,
    boolean readOnly,
    boolean autoCreate,
    boolean queryFlags,
    AckCoalescing ackCoalescing,
    boolean tls,
    boolean udp,
    int udpPort,
    Duration udpCommitInterval,
    Set<String> authorizations,
    Map<String, String> engineProperties) {

  private static final int PROTOCOL_MAX_BYTES = 16 * 1024 * 1024;

  /** Checks every setting. */
  public ServerSettings {
    requireRange("the row cap", maxUncommittedRows, 1, Long.MAX_VALUE);
    requireRange("the frame size", maxFrameBytes, 64, PROTOCOL_MAX_BYTES);
    requireRange("the send buffer size", sendBufferBytes, 128, PROTOCOL_MAX_BYTES);
    requireRange("the dictionary size", maxDictionaryEntries, 1, Integer.MAX_VALUE);
    requireRange("the connection limit", connectionLimit, 1, Integer.MAX_VALUE);
    requireRange("the UDP port", udpPort, 0, 65_535);
    requireRange("the query timeout in ms", queryTimeout.toMillis(), 1, Integer.MAX_VALUE);
    requireRange("the idle timeout in ms", idleTimeout.toMillis(), 1, Integer.MAX_VALUE);
    requireRange(
        "the UDP commit interval in ms", udpCommitInterval.toMillis(), 1, Integer.MAX_VALUE);
    requireRange("the upload window in ms", uploadWindow.toMillis(), 0, Integer.MAX_VALUE);
    authorizations = Set.copyOf(authorizations);
    engineProperties = Map.copyOf(engineProperties);
  }

  /** Returns a builder that holds the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder that holds these settings. */
  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.maxUncommittedRows = maxUncommittedRows;
    builder.maxFrameBytes = maxFrameBytes;
    builder.sendBufferBytes = sendBufferBytes;
    builder.maxDictionaryEntries = maxDictionaryEntries;
    builder.queryTimeout = queryTimeout;
    builder.idleTimeout = idleTimeout;
    builder.connectionLimit = connectionLimit;
    builder.role = role;
    builder.zone = zone;
    builder.rollback = rollback;
    builder.localAcks = localAcks;
    builder.replicatedAcks = replicatedAcks;
    builder.uploadWindow = uploadWindow;
    builder.readOnly = readOnly;
    builder.autoCreate = autoCreate;
    builder.queryFlags = queryFlags;
    builder.ackCoalescing = ackCoalescing;
    builder.tls = tls;
    builder.udp = udp;
    builder.udpPort = udpPort;
    builder.udpCommitInterval = udpCommitInterval;
    builder.authorizations.addAll(authorizations);
    builder.engineProperties.putAll(engineProperties);
    return builder;
  }

  private static void requireRange(String what, long value, long min, long max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(
          what + " must be between " + min + " and " + max + ", but is " + value);
    }
  }

  /** Collects settings. */
  public static final class Builder {
    private long maxUncommittedRows = 1_000_000;
    private int maxFrameBytes = 2 * 1024 * 1024 - 14;
    private int sendBufferBytes = 2 * 1024 * 1024;
    private int maxDictionaryEntries = 100_000;
    private Duration queryTimeout = Duration.ofSeconds(60);
    private Duration idleTimeout = Duration.ofMinutes(5);
    private int connectionLimit = 256;
    private Role role = Role.STANDALONE;
    private @Nullable String zone;
    private boolean rollback;
    private boolean localAcks;
    private boolean replicatedAcks;
    private Duration uploadWindow = Duration.ZERO;
    private boolean readOnly;
    private boolean autoCreate = true;
    private boolean queryFlags = true;
    private AckCoalescing ackCoalescing = AckCoalescing.VARIED;
    private boolean tls;
    private boolean udp;
    private int udpPort;
    private Duration udpCommitInterval = Duration.ofSeconds(2);
    private final Set<String> authorizations = new HashSet<>();
    private final Map<String, String> engineProperties = new HashMap<>();

    private Builder() {}

    /** Sets the role, the upload window and what the handshake grants, as that server has them. */
    public Builder profile(Profile value) {
      rollback = value == Profile.ROLLBACK;
      localAcks = value == Profile.ADAPTIVE;
      replicatedAcks = value == Profile.ENTERPRISE;
      role = replicatedAcks ? Role.PRIMARY : Role.STANDALONE;
      uploadWindow = Duration.ofSeconds(replicatedAcks ? 10 : 0);
      return this;
    }

    /** Sets how many uncommitted rows of one table make the server commit on its own. */
    public Builder maxUncommittedRows(long value) {
      maxUncommittedRows = value;
      return this;
    }

    /** Sets the largest message accepted, which {@code X-QWP-Max-Batch-Size} advertises. */
    public Builder maxFrameBytes(int value) {
      maxFrameBytes = value;
      return this;
    }

    /** Sets the size that bounds a result batch. */
    public Builder sendBufferBytes(int value) {
      sendBufferBytes = value;
      return this;
    }

    /** Sets the size at which an egress symbol dictionary is reset before the next query. */
    public Builder maxDictionaryEntries(int value) {
      maxDictionaryEntries = value;
      return this;
    }

    /** Sets how long a QWP query may take, pauses included. */
    public Builder queryTimeout(Duration value) {
      queryTimeout = value;
      return this;
    }

    /** Sets how long a QWP connection may be silent before it is dropped. */
    public Builder idleTimeout(Duration value) {
      idleTimeout = value;
      return this;
    }

    /** Sets the number of open connections at which the server stops accepting. */
    public Builder connectionLimit(int value) {
      connectionLimit = value;
      return this;
    }

    /** Sets the role that the server starts in. */
    public Builder role(Role value) {
      role = value;
      return this;
    }

    /** Sets the zone that SERVER_INFO names. */
    public Builder zone(@Nullable String value) {
      zone = value;
      return this;
    }

    /** Sets whether the rollback frame is understood, and the handshake gives the row cap. */
    public Builder rollback(boolean value) {
      rollback = value;
      return this;
    }

    /** Sets whether both tiers of durable acknowledgements are granted. */
    public Builder durableAcks(boolean value) {
      localAcks = value;
      replicatedAcks = value;
      return this;
    }

    /** Sets how long uploads are held back. A commit is replicated when its window ends. */
    public Builder uploadWindow(Duration value) {
      uploadWindow = value;
      return this;
    }

    /** Sets whether QWP writes are refused with SECURITY_ERROR. */
    public Builder readOnly(boolean value) {
      readOnly = value;
      return this;
    }

    /** Sets whether writes create missing tables and columns. */
    public Builder autoCreate(boolean value) {
      autoCreate = value;
      return this;
    }

    /** Sets whether {@code query_flags} is advertised and understood. */
    public Builder queryFlags(boolean value) {
      queryFlags = value;
      return this;
    }

    /** Sets how frames share commits and OKs. */
    public Builder ackCoalescing(AckCoalescing value) {
      ackCoalescing = value;
      return this;
    }

    /** Sets whether the port speaks TLS, with a self-signed certificate. */
    public Builder tls(boolean value) {
      tls = value;
      return this;
    }

    /** Sets whether QWP datagrams are received. */
    public Builder udp(boolean value) {
      udp = value;
      return this;
    }

    /** Sets the port for datagrams; 0 takes a free one. */
    public Builder udpPort(int value) {
      udpPort = value;
      return this;
    }

    /** Sets how often the rows of datagrams are committed. */
    public Builder udpCommitInterval(Duration value) {
      udpCommitInterval = value;
      return this;
    }

    /** Requires authentication, and admits this user. */
    public Builder basicAuth(String user, String password) {
      byte[] pair = (user + ':' + password).getBytes(UTF_8);
      authorizations.add("Basic " + Base64.getEncoder().encodeToString(pair));
      return this;
    }

    /** Requires authentication, and admits this token. */
    public Builder bearerToken(String token) {
      authorizations.add("Bearer " + token);
      return this;
    }

    /** Sets a key of QuestDB's {@code server.conf}. Listeners cannot leave loopback. */
    public Builder engineProperty(String key, String value) {
      engineProperties.put(key, value);
      return this;
    }

    /**
     * Returns the settings.
     *
     * @throws IllegalArgumentException if one is out of range
     */
    public ServerSettings build() {
      return new ServerSettings(
          maxUncommittedRows,
          maxFrameBytes,
          sendBufferBytes,
          maxDictionaryEntries,
          queryTimeout,
          idleTimeout,
          connectionLimit,
          role,
          zone,
          rollback,
          localAcks,
          replicatedAcks,
          uploadWindow,
          readOnly,
          autoCreate,
          queryFlags,
          ackCoalescing,
          tls,
          udp,
          udpPort,
          udpCommitInterval,
          authorizations,
          engineProperties);
    }
  }
}
