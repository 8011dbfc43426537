package io.qwp.beam.internal.write;

import io.qwp.client.table.write.internal.BundleWriter;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.KV;

/**
 * Emits the rows as packets, for a {@link WriteFn} to write. A runner's cost for a shuffle or a
 * checkpoint is mostly per element, so a few large elements are much cheaper than many rows.
 *
 * <p>Consecutive packets share a key until they would fill a transaction. They then tend to reach
 * one writer in order, so the server has fewer commits and fewer out-of-order rows to merge.
 */
abstract class PackFn<T> extends DoFn<T, KV<Long, byte[]>> {
  private static final long serialVersionUID = 1L;
  private static final int MAX_HELD_BYTES = 4 << 20;

  private final Packer<T> packer;
  private transient long key;
  private transient long bytesUnderKey;

  /** The variant for input in any windowing. */
  static final class Windowed<T> extends PackFn<T> {
    private static final long serialVersionUID = 1L;

    Windowed(Packer<T> packer) {
      super(packer);
    }

    @ProcessElement
    public void process(ProcessContext context, BoundedWindow window) {
      pack(context, window);
    }
  }

  /** The variant for the global window. Asking for the window makes a runner copy each element. */
  static final class Global<T> extends PackFn<T> {
    private static final long serialVersionUID = 1L;

    Global(Packer<T> packer) {
      super(packer);
    }

    @ProcessElement
    public void process(ProcessContext context) {
      pack(context, GlobalWindow.INSTANCE);
    }
  }

  private PackFn(Packer<T> packer) {
    this.packer = packer;
  }

  @Setup
  public void setUp() {
    packer.open();
    key = ThreadLocalRandom.current().nextLong();
  }

  final void pack(ProcessContext context, BoundedWindow window) {
    packer.add(context.element(), context.timestamp(), window);
    if (packer.holds(MAX_HELD_BYTES)) {
      packer.flush(
          packet ->
              context.outputWindowedValue(
                  keyed(packet), packet.earliest, List.of(packet.window), PaneInfo.NO_FIRING));
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    packer.flush(packet -> context.output(keyed(packet), packet.earliest, packet.window));
  }

  /**
   * A packet has the timestamp of an earlier element of the same bundle. That cannot make it late,
   * because the element holds the watermark until the bundle finishes.
   */
  @Override
  @SuppressWarnings("deprecation")
  public org.joda.time.Duration getAllowedTimestampSkew() {
    return org.joda.time.Duration.millis(Long.MAX_VALUE);
  }

  private KV<Long, byte[]> keyed(Packer.Packet packet) {
    bytesUnderKey += packet.bytes.size();
    if (bytesUnderKey > BundleWriter.MAX_PENDING_BYTES) {
      key++;
      bytesUnderKey = packet.bytes.size();
    }
    return KV.of(key, packet.bytes.toByteArray());
  }
}
