package io.qwp.beam.internal.write;

import io.qwp.beam.internal.types.Packets;
import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.TableSelector;
import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.encode.RowStamps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Stamps each row with an id and a time, and packs the rows of a window into packets. A runner pays
 * for a shuffle or a checkpoint by the element, so it is given few.
 *
 * <p>Packets that follow each other share a key until they would fill a transaction. They then tend
 * to reach one writer in order, which spares the server commits and the merging of late rows.
 */
abstract class PackFn<T> extends DoFn<T, KV<Long, byte[]>> {
  private static final long serialVersionUID = 1L;
  private static final int MAX_HELD_BYTES = 4 << 20;
  private static final int MAX_HELD_WINDOWS = 10_000;
  private static final long EARLIEST_MILLIS = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
  private static final long LATEST_MILLIS = GlobalWindow.INSTANCE.maxTimestamp().getMillis();

  private final WritePlan plan;
  private final SerializableFunction<T, Row> toRow;
  private final @Nullable TableSelector<T> destinations;

  /** In place of the worker's clock, for rows that must get the same time in every attempt. */
  private final long fixedMillis;

  private transient RowCodec codec;
  private transient @Nullable ClockGuard clockGuard;
  private transient RowStamps stamps;
  private transient Map<BoundedWindow, Packet> packets;
  private transient long heldBytes;
  private transient @Nullable Packet latest;
  private transient @Nullable ByteWriter spare;
  private transient long key;
  private transient long bytesUnderKey;

  /** Packs elements of any window. */
  static final class Windowed<T> extends PackFn<T> {
    private static final long serialVersionUID = 1L;

    Windowed(
        WritePlan plan,
        SerializableFunction<T, Row> toRow,
        @Nullable TableSelector<T> destinations) {
      super(plan, toRow, destinations);
    }

    @ProcessElement
    public void process(ProcessContext context, BoundedWindow window) {
      pack(context, window);
    }
  }

  /** Does not ask for the window, which costs the runner a copy of each element. */
  static final class Global<T> extends PackFn<T> {
    private static final long serialVersionUID = 1L;

    Global(
        WritePlan plan,
        SerializableFunction<T, Row> toRow,
        @Nullable TableSelector<T> destinations) {
      super(plan, toRow, destinations);
    }

    @ProcessElement
    public void process(ProcessContext context) {
      pack(context, GlobalWindow.INSTANCE);
    }
  }

  private static final class Packet {
    final BoundedWindow window;
    final ByteWriter bytes;
    org.joda.time.Instant earliest = BoundedWindow.TIMESTAMP_MAX_VALUE;

    Packet(BoundedWindow window, ByteWriter bytes) {
      this.window = window;
      this.bytes = bytes;
    }
  }

  @SuppressWarnings("NullAway.Init") // The runner calls setUp.
  private PackFn(
      WritePlan plan, SerializableFunction<T, Row> toRow, @Nullable TableSelector<T> destinations) {
    this.plan = plan;
    this.fixedMillis =
        plan.bounded() && plan.needsFixedClock() ? System.currentTimeMillis() : PackedRow.NO_TIME;
    this.toRow = toRow;
    this.destinations = destinations;
  }

  @Setup
  public void setUp() {
    codec = new RowCodec(plan.schema());
    clockGuard = ClockGuard.of(plan);
    stamps = new RowStamps();
    packets = new LinkedHashMap<>();
    key = stamps.id();
  }

  final void pack(ProcessContext context, BoundedWindow window) {
    T element = context.element();
    String table = destinations == null ? null : destinations.tableOf(element);
    long eventMillis = eventMillis(context);
    if (eventMillis == PackedRow.NO_TIME && clockGuard != null) {
      clockGuard.check(table);
    }
    Packet packet = packetFor(window);
    if (context.timestamp().getMillis() < packet.earliest.getMillis()) {
      packet.earliest = context.timestamp();
    }
    int sizeBefore = packet.bytes.size();
    PackedRow.write(
        packet.bytes,
        stamps.id(),
        stamps.micros(true),
        eventMillis == PackedRow.NO_TIME ? fixedMillis : eventMillis,
        table,
        codec,
        toRow.apply(element));
    heldBytes += packet.bytes.size() - sizeBefore;
    if (heldBytes >= MAX_HELD_BYTES || packets.size() >= MAX_HELD_WINDOWS) {
      flush(
          (keyed, full) ->
              context.outputWindowedValue(
                  keyed, full.earliest, List.of(full.window), PaneInfo.NO_FIRING));
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    flush((keyed, packet) -> context.output(keyed, packet.earliest, packet.window));
  }

  /** A packet has the time of an earlier element of the bundle, which still holds the watermark. */
  @Override
  @SuppressWarnings("deprecation")
  public org.joda.time.Duration getAllowedTimestampSkew() {
    return org.joda.time.Duration.millis(Long.MAX_VALUE);
  }

  /** A source gives Beam's earliest time to what has none, and a global aggregate its latest. */
  private long eventMillis(ProcessContext context) {
    long millis = context.timestamp().getMillis();
    return millis > EARLIEST_MILLIS && millis < LATEST_MILLIS ? millis : PackedRow.NO_TIME;
  }

  private Packet packetFor(BoundedWindow window) {
    if (latest == null || !latest.window.equals(window)) {
      latest = packets.computeIfAbsent(window, this::newPacket);
    }
    return latest;
  }

  private Packet newPacket(BoundedWindow window) {
    ByteWriter bytes = spare == null ? Packets.start() : Packets.restart(spare);
    spare = null;
    return new Packet(window, bytes);
  }

  private void flush(BiConsumer<KV<Long, byte[]>, Packet> output) {
    for (Packet packet : packets.values()) {
      bytesUnderKey += packet.bytes.size();
      if (bytesUnderKey > BundleWriter.MAX_PENDING_BYTES) {
        key = stamps.id();
        bytesUnderKey = packet.bytes.size();
      }
      output.accept(KV.of(key, packet.bytes.toByteArray()), packet);
      spare = packet.bytes;
    }
    packets.clear();
    latest = null;
    heldBytes = 0;
  }
}
