package io.qwp.client.codec.internal.messages;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.Scratch;

/**
 * Decompresses batches. No other class refers to zstd, so the native library is loaded only when
 * the first compressed batch arrives. It uses only the API of zstd-jni 1.5.2, because Kafka's
 * client can put that version first on the class path.
 */
final class ZstdBody {
  private static final int MAX_BYTES = 64 << 20;

  /**
   * The size that a server's batch has at most by default. If a message declares more, the buffer
   * grows only as data is really decompressed.
   */
  private static final int TRUSTED_BYTES = 2 << 20;

  private ZstdBody() {}

  /** Decompresses the rest of {@code in}, and returns a reader over the outcome. */
  @SuppressWarnings(
      "deprecation") // Its replacement, getFrameContentSize, is missing from zstd-jni 1.5.2.
  static ByteReader decompress(ByteReader in, Scratch scratch) {
    int length = in.remaining();
    in.require(1);
    long size = Zstd.decompressedSize(in.array(), in.position(), length);
    if (size <= 0 || size > MAX_BYTES) {
      throw new ProtocolException(
          "a compressed batch must be a zstd frame that declares a size of at most 64 MiB");
    }
    byte[] body = scratch.take((int) Math.min(size, TRUSTED_BYTES));
    while (true) {
      try {
        int capacity = (int) Math.min(size, body.length);
        long actual =
            Zstd.decompressByteArray(body, 0, capacity, in.array(), in.position(), length);
        return new ByteReader(body, 0, (int) actual);
      } catch (ZstdException e) {
        if (e.getErrorCode() != Zstd.errDstSizeTooSmall() || body.length >= size) {
          throw new ProtocolException("a compressed batch is corrupt: " + e.getMessage(), e);
        }
        body = scratch.retake((int) Math.min(size, 2L * body.length));
      }
    }
  }
}
