package io.qwp.client.table.write.internal.log;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Writes one log after another. A log stays in memory while it is small, and then moves to a file.
 * Each frame is preceded by its length and its CRC-32C, both little-endian.
 */
public final class LogAppender {
  static final int RECORD_HEADER_BYTES = 2 * Integer.BYTES;

  /** Above this a file is cheaper than a copy in every checkpoint. */
  private static final int PREFERRED_INLINE_BYTES = 256 << 10;

  private final WriteSpec<?> spec;
  private final @Nullable LogFiles files;
  private final int maxInlineBytes;
  private final ByteWriter memory = new ByteWriter();
  private @Nullable OutputStream file;
  private long sequence = 1;
  private long size;

  public LogAppender(WriteSpec<?> spec, @Nullable LogFiles files, int maxInlineBytes) {
    this.spec = spec;
    this.files = files;
    this.maxInlineBytes =
        files == null ? maxInlineBytes : Math.min(maxInlineBytes, PREFERRED_INLINE_BYTES);
  }

  static int checksum(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  public long sequence() {
    return sequence;
  }

  public long size() {
    return size;
  }

  public void append(Frame frame) throws IOException {
    if (size == 0) {
      memory.clear();
    }
    size += RECORD_HEADER_BYTES + frame.length();
    memory.writeInt(frame.length());
    memory.writeInt(checksum(frame.array(), frame.offset(), frame.length()));
    if (size <= maxInlineBytes) {
      memory.writeBytes(frame.array(), frame.offset(), frame.length());
      return;
    }
    if (file == null) {
      file = createFile();
    }
    file.write(memory.array(), 0, memory.size());
    memory.clear();
    file.write(frame.array(), frame.offset(), frame.length());
  }

  /** Ends the log. Returns its bytes, valid until the next append, or null if a file has them. */
  public @Nullable ByteBuffer finish() throws IOException {
    ByteBuffer inline = file == null ? ByteBuffer.wrap(memory.array(), 0, memory.size()) : null;
    if (file != null) {
      file.close();
      file = null;
    }
    sequence++;
    size = 0;
    return inline;
  }

  /** Deletes the unfinished log. */
  public void discard() throws IOException {
    size = 0;
    OutputStream unfinished = file;
    file = null;
    if (unfinished != null && files != null) {
      try {
        unfinished.close();
      } finally {
        files.deleteLog(sequence);
      }
    }
  }

  private OutputStream createFile() throws IOException {
    if (files == null) {
      throw new QwpException(
          ("The rows since the last checkpoint take more than the %d bytes that a checkpoint can"
                  + " carry itself (%s). Give the transaction log a directory with %s.")
              .formatted(
                  maxInlineBytes,
                  spec.nameOf(Setting.MAX_INLINE_LOG_SIZE),
                  spec.nameOf(Setting.LOG_DIRECTORY)));
    }
    return files.createLog(sequence);
  }
}
