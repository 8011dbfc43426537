package io.qwp.beam.internal.read;

import io.qwp.client.table.scan.internal.position.Position;
import io.qwp.client.table.scan.internal.position.PositionCodec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.jspecify.annotations.Nullable;

/**
 * The restriction of a continuous read.
 *
 * @param position where reading continues; null if the read has ended, or if a split has moved the
 *     remaining work to another restriction
 * @param rowsAhead the backlog at the last poll
 */
record TailState(@Nullable Position position, long rowsAhead) {
  static final TailState DONE = new TailState(null, 0);

  /** Encodes the state for checkpoints. */
  static final class StateCoder extends AtomicCoder<TailState> {
    private static final long serialVersionUID = 1L;

    @Override
    public void encode(TailState state, OutputStream stream) throws IOException {
      DataOutputStream out = new DataOutputStream(stream);
      out.writeBoolean(state.position != null);
      if (state.position != null) {
        PositionCodec.write(state.position, out);
        out.writeLong(state.rowsAhead);
      }
    }

    @Override
    public TailState decode(InputStream stream) throws IOException {
      DataInputStream in = new DataInputStream(stream);
      return in.readBoolean() ? new TailState(PositionCodec.read(in), in.readLong()) : DONE;
    }
  }
}
