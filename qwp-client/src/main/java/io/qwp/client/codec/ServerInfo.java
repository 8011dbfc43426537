package io.qwp.client.codec;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.MessageHeader;
import io.qwp.client.types.ServerRole;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a server reported about itself when the connection opened.
 *
 * @param role whether the node is a primary, a replica or stands alone
 * @param epoch the cluster's epoch, which is 0 in the open-source edition
 * @param capabilities the raw capability bits, which the methods of this record decode
 * @param clock the server's time when it sent this message
 * @param clusterId the name of the cluster
 * @param nodeId the name of the node, which can be empty
 * @param zone the node's availability zone, or null if it reports none
 * @param zstdLevel the level at which the server compresses results, or 0 if it does not
 */
public record ServerInfo(
    ServerRole role,
    long epoch,
    int capabilities,
    Instant clock,
    String clusterId,
    String nodeId,
    @Nullable String zone,
    int zstdLevel) {
  private static final int KIND = 0x18;
  private static final int CAPABILITY_ZONE = 0x01;
  private static final int CAPABILITY_QUERY_FLAGS = 0x02;
  private static final int CAPABILITY_CODEC = 0x04;
  private static final int CAPABILITY_QUERY_TIMEOUT = 0x08;
  private static final int CODEC_ZSTD = 1;

  /**
   * Decodes a connection's first message.
   *
   * @param upgradeZstdLevel the level from the upgrade's headers, for a message that names no codec
   */
  @Internal
  public static ServerInfo decode(byte[] array, int length, int upgradeZstdLevel) {
    ByteReader in = new ByteReader(array, 0, length);
    MessageHeader.read(in);
    int kind = in.readU8();
    if (kind != KIND) {
      throw new ProtocolException(
          "expected SERVER_INFO first, but got a message of kind 0x" + Integer.toHexString(kind));
    }
    ServerRole role = role(in.readU8());
    long epoch = in.readLong();
    int capabilities = in.readInt();
    Instant clock = Instant.EPOCH.plusNanos(in.readLong());
    String clusterId = in.readString16();
    String nodeId = in.readString16();
    String zone = (capabilities & CAPABILITY_ZONE) != 0 ? in.readString16() : null;
    int zstdLevel = upgradeZstdLevel;
    if ((capabilities & CAPABILITY_CODEC) != 0) {
      int codec = in.readU8();
      int level = in.readU8();
      zstdLevel = codec == CODEC_ZSTD ? Math.max(level, 1) : 0;
    }
    return new ServerInfo(role, epoch, capabilities, clock, clusterId, nodeId, zone, zstdLevel);
  }

  private static ServerRole role(int code) {
    ServerRole[] roles = ServerRole.values();
    if (code >= roles.length) {
      throw new ProtocolException("unknown server role " + code);
    }
    return roles[code];
  }

  /** Returns whether the server compresses results with zstd. */
  public boolean compresses() {
    return zstdLevel > 0;
  }

  /** Returns whether a query can ask the server to reset the symbol dictionary. */
  public boolean supportsQueryFlags() {
    return (capabilities & CAPABILITY_QUERY_FLAGS) != 0;
  }

  /** Returns whether a query can carry a timeout that replaces the server's default. */
  public boolean supportsQueryTimeout() {
    return supportsQueryFlags() && (capabilities & CAPABILITY_QUERY_TIMEOUT) != 0;
  }
}
