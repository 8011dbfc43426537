package io.qwp.client.table.staging.internal;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.ByteWriter;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A receipt for rows in staging tables. Those tables also hold the rows of failed and duplicate
 * attempts, so only rows that have a receipt are moved.
 *
 * @param targets the tables that the rows are meant for
 * @param idBlocks selects the rows whose {@code _qwp_id}, divided by {@link #IDS_PER_BLOCK}, is in
 *     this list
 * @param content the sum of the rows' hashes, which is the same if they are computed again
 */
public record StagedRows(
    StagingArea area, Set<String> targets, List<Long> idBlocks, long rows, long content) {
  static final int IDS_PER_BLOCK = 1 << 16;

  private static final int VERSION = 1;

  /** Combines receipts into one for each staging area. */
  public static List<StagedRows> merge(Collection<StagedRows> receipts) {
    return receipts.stream().collect(Collectors.groupingBy(StagedRows::area)).values().stream()
        .map(StagedRows::sum)
        .toList();
  }

  private static StagedRows sum(List<StagedRows> receipts) {
    Set<String> targets = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    receipts.forEach(receipt -> targets.addAll(receipt.targets));
    return new StagedRows(
        receipts.get(0).area,
        targets,
        receipts.stream().flatMap(receipt -> receipt.idBlocks.stream()).toList(),
        receipts.stream().mapToLong(StagedRows::rows).sum(),
        receipts.stream().mapToLong(StagedRows::content).sum());
  }

  public byte[] toBytes() {
    ByteWriter out = new ByteWriter();
    out.writeByte(VERSION);
    out.writeLong(area.day().toEpochDay());
    out.writeLong(area.id());
    out.writeLong(rows);
    out.writeLong(content);
    out.writeVarint(targets.size());
    targets.forEach(out::writeString);
    idBlocks.forEach(out::writeLong);
    return out.toByteArray();
  }

  public static StagedRows fromBytes(byte[] bytes) {
    ByteReader in = new ByteReader(bytes, 0, bytes.length);
    int version = in.readU8();
    if (version != VERSION) {
      throw new IllegalStateException(
          "A receipt for staged rows has format version %d, but this release reads only version %d."
              .formatted(version, VERSION));
    }
    StagingArea area = new StagingArea(LocalDate.ofEpochDay(in.readLong()), in.readLong());
    long rows = in.readLong();
    long content = in.readLong();
    Set<String> targets = new TreeSet<>();
    for (long left = in.readVarint(); left > 0; left--) {
      targets.add(in.readString());
    }
    List<Long> idBlocks = new ArrayList<>();
    while (in.remaining() > 0) {
      idBlocks.add(in.readLong());
    }
    return new StagedRows(area, targets, idBlocks, rows, content);
  }
}
