package io.qwp.beam.internal.write;

import io.qwp.beam.internal.types.Packets;
import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.TableSelector;
import io.qwp.client.table.write.internal.encode.RowStamps;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Converts elements to rows, gives each row an id and a time, and packs the rows of each window
 * into one byte array, called a packet. Not thread-safe.
 *
 * <p>It is serialized as part of its {@code DoFn}, which must call {@link #open} in its setup.
 */
final class Packer<T> implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MAX_WINDOWS = 10_000;
  private static final long EARLIEST_MILLIS = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
  private static final long LATEST_MILLIS = GlobalWindow.INSTANCE.maxTimestamp().getMillis();

  /**
   * The direct runner serializes and deserializes a {@code DoFn} for every bundle. For the plan's
   * many objects that would take longer than writing a small bundle, so the plan is kept as bytes.
   */
  private final byte[] serializedPlan;

  private final SerializableFunction<T, Row> toRow;
  private final @Nullable TableSelector<T> destinations;

  /** Replaces the worker's clock for rows that must get the same time in every attempt. */
  private final long fixedMillis;

  private transient WritePlan plan;
  private transient RowCodec codec;
  private transient @Nullable ClockGuard clockGuard;
  private transient RowStamps stamps;
  private transient Map<BoundedWindow, Packet> packets;
  private transient long bytes;
  private transient @Nullable Packet latest;
  private transient @Nullable ByteWriter spare;

  /** The packed rows of one window, and the earliest timestamp of their elements. */
  static final class Packet {
    final BoundedWindow window;
    final ByteWriter bytes;
    org.joda.time.Instant earliest = BoundedWindow.TIMESTAMP_MAX_VALUE;
    int rows;

    private Packet(BoundedWindow window, ByteWriter bytes) {
      this.window = window;
      this.bytes = bytes;
    }
  }

  @SuppressWarnings("NullAway.Init") // Set by open.
  Packer(
      WritePlan plan, SerializableFunction<T, Row> toRow, @Nullable TableSelector<T> destinations) {
    this.serializedPlan = SerializableUtils.serializeToByteArray(plan);
    this.toRow = toRow;
    this.destinations = destinations;
    this.fixedMillis =
        plan.bounded() && plan.needsFixedClock() ? System.currentTimeMillis() : PackedRow.NO_TIME;
  }

  void open() {
    plan = (WritePlan) SerializableUtils.deserializeFromByteArray(serializedPlan, "write plan");
    codec = new RowCodec(plan.schema());
    clockGuard = ClockGuard.of(plan);
    stamps = new RowStamps();
    packets = new LinkedHashMap<>();
  }

  WritePlan plan() {
    return plan;
  }

  void add(T element, org.joda.time.Instant timestamp, BoundedWindow window) {
    String table = destinations == null ? null : destinations.tableOf(element);
    long eventMillis = eventMillis(timestamp);
    if (eventMillis == PackedRow.NO_TIME && clockGuard != null) {
      clockGuard.check(table);
    }
    Packet packet = packetFor(window);
    if (timestamp.getMillis() < packet.earliest.getMillis()) {
      packet.earliest = timestamp;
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
    packet.rows++;
    bytes += packet.bytes.size() - sizeBefore;
  }

  /** Whether the packets hold at least this many bytes, or there are too many of them. */
  boolean holds(int limitBytes) {
    return bytes >= limitBytes || packets.size() >= MAX_WINDOWS;
  }

  /** Hands over every packet. A packet's memory is reused once the consumer returns. */
  void flush(Consumer<Packet> consumer) {
    for (Packet packet : packets.values()) {
      consumer.accept(packet);
      spare = packet.bytes;
    }
    packets.clear();
    latest = null;
    bytes = 0;
  }

  /**
   * Beam's two extreme timestamps are not event times: sources give the earliest to elements that
   * have no time, and an aggregate over the global window has the latest.
   */
  private static long eventMillis(org.joda.time.Instant timestamp) {
    long millis = timestamp.getMillis();
    return millis > EARLIEST_MILLIS && millis < LATEST_MILLIS ? millis : PackedRow.NO_TIME;
  }

  private Packet packetFor(BoundedWindow window) {
    if (latest == null || !latest.window.equals(window)) {
      latest = packets.computeIfAbsent(window, this::newPacket);
    }
    return latest;
  }

  private Packet newPacket(BoundedWindow window) {
    ByteWriter memory = spare == null ? Packets.start() : Packets.restart(spare);
    spare = null;
    return new Packet(window, memory);
  }
}
