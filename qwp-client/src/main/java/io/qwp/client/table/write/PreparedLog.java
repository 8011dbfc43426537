package io.qwp.client.table.write;

import io.qwp.client.table.write.internal.LogManifest;
import io.qwp.client.table.write.internal.LogManifestCodec;
import java.io.IOException;

/** Rows that are durable and await their commit. Any {@link LogCommitter} can commit them. */
public final class PreparedLog {
  /** The version of {@link #toBytes()}, to be stored beside them. */
  public static final int VERSION = LogManifestCodec.VERSION;

  final LogManifest manifest;

  PreparedLog(LogManifest manifest) {
    this.manifest = manifest;
  }

  public static PreparedLog fromBytes(int version, byte[] bytes) throws IOException {
    return new PreparedLog(LogManifestCodec.decode(version, bytes));
  }

  public byte[] toBytes() throws IOException {
    return LogManifestCodec.encode(manifest);
  }

  public long rows() {
    return manifest.rows();
  }

  @Override
  public String toString() {
    return manifest.toString();
  }
}
