package io.qwp.client.table.write.internal.log;

import java.io.IOException;

/** Rows that are durable and await their commit. Any {@code LogCommitter} can commit them. */
public final class PreparedLog {
  /** The version of {@link #toBytes()}, to be stored beside them. */
  public static final int VERSION = LogManifestCodec.VERSION;

  public final LogManifest manifest;

  public PreparedLog(LogManifest manifest) {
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

  /** Whether its rows are in a file, which a checkpoint only points to. */
  public boolean isInFile() {
    return !manifest.isMarker() && manifest.inline() == null;
  }

  /**
   * Records that a savepoint refers to this log and maybe to its writer's earlier ones, so that
   * they are not deleted as orphans.
   */
  public void pin(LogStorage storage) throws IOException {
    LogFiles files = LogFiles.of(storage, manifest);
    if (files != null) {
      files.pin(manifest.sequence());
    }
  }

  @Override
  public String toString() {
    return manifest.toString();
  }
}
