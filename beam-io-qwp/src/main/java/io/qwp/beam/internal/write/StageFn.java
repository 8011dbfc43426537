package io.qwp.beam.internal.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;

/**
 * Writes a bundle to staging tables, and emits a {@link Receipt} for each of its windows.
 *
 * <p>A small bundle is not written here. Its rows travel in its receipts, and {@link MoveFn} stages
 * those of all small bundles together, which saves a commit for each of them.
 */
abstract class StageFn<T> extends DoFn<T, KV<String, byte[]>> {
  /** The size below which a bundle is small. It is low because all receipts go to one worker. */
  static final int SMALL_BUNDLE_BYTES = 4 << 10;

  private static final long serialVersionUID = 1L;

  /** Small enough for the rows to be still in the CPU's cache when they are written. */
  private static final int MAX_HELD_BYTES = 128 << 10;

  private final Packer<T> packer;
  private final StagedWrite.Run run;
  private final Coder<BoundedWindow> windows;
  private transient PacketWriter writer;

  /** The variant for input in any windowing. */
  static final class Windowed<T> extends StageFn<T> {
    private static final long serialVersionUID = 1L;

    Windowed(Packer<T> packer, StagedWrite.Run run, Coder<BoundedWindow> windows) {
      super(packer, run, windows);
    }

    @ProcessElement
    public void process(ProcessContext context, BoundedWindow window) {
      stage(context, window);
    }
  }

  /** The variant for the global window. Asking for the window makes a runner copy each element. */
  static final class Global<T> extends StageFn<T> {
    private static final long serialVersionUID = 1L;

    Global(Packer<T> packer, StagedWrite.Run run, Coder<BoundedWindow> windows) {
      super(packer, run, windows);
    }

    @ProcessElement
    public void process(ProcessContext context) {
      stage(context, GlobalWindow.INSTANCE);
    }
  }

  @SuppressWarnings("NullAway.Init") // The runner calls startBundle.
  private StageFn(Packer<T> packer, StagedWrite.Run run, Coder<BoundedWindow> windows) {
    this.packer = packer;
    this.run = run;
    this.windows = windows;
  }

  @StartBundle
  public void startBundle(PipelineOptions options) {
    if (writer == null) {
      packer.open();
      writer = new PacketWriter(packer.plan(), run.area(options));
    }
  }

  final void stage(ProcessContext context, BoundedWindow window) {
    packer.add(context.element(), context.timestamp(), window);
    if (packer.holds(MAX_HELD_BYTES)) {
      packer.flush(this::write);
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) throws IOException {
    for (Receipt receipt : canDefer() ? defer() : commit(context)) {
      context.output(KV.of("", receipt.toBytes(windows)), receipt.timestamp(), receipt.window());
    }
  }

  @Teardown
  public void tearDown() {
    if (writer != null) {
      writer.close();
    }
  }

  private void write(Packer.Packet packet) {
    writer.write(new PackedRow(packet.bytes), packet.earliest, packet.window);
  }

  /** Bad rows are an output of this step, so a write that keeps them cannot defer any row. */
  private boolean canDefer() {
    return writer.isIdle()
        && !packer.holds(SMALL_BUNDLE_BYTES)
        && !packer.plan().settings().keepsBadRows();
  }

  private List<Receipt> defer() {
    byte[] nothing = writer.takeReceipt(0, 0).toBytes();
    List<Receipt> receipts = new ArrayList<>();
    packer.flush(
        packet ->
            receipts.add(
                new Receipt(
                    packet.rows,
                    nothing,
                    packet.bytes.toByteArray(),
                    packet.earliest,
                    packet.window)));
    return receipts;
  }

  private List<Receipt> commit(FinishBundleContext context) {
    packer.flush(this::write);
    List<Receipt> receipts = new ArrayList<>();
    for (PacketWriter.Outcome done : writer.commit()) {
      byte[] staged = writer.takeReceipt(done.stored, done.failed.size()).toBytes();
      receipts.add(new Receipt(done.stored, staged, new byte[0], done.earliest, done.window));
      done.emitFailures(context);
    }
    return receipts;
  }
}
