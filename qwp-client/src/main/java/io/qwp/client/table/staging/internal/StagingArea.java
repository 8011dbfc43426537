package io.qwp.client.table.staging.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.internal.values.Names;
import java.io.Serializable;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.UUID;

/**
 * The namespace of one job's staging tables, which have names such as {@code
 * _qwp_stage_20270102_9f3c0a7be1d24c55_trades}. An area is moved into each target at most once, so
 * every run of a job needs its own area.
 *
 * @param day the date on which the job was planned, in UTC
 */
public record StagingArea(LocalDate day, long id) implements Serializable {
  static final String PREFIX = "_qwp_stage_";

  private static final int MAX_READABLE_CHARS = 60;

  public static StagingArea create() {
    return new StagingArea(LocalDate.now(ZoneOffset.UTC), hash(UUID.randomUUID().toString()));
  }

  public static boolean isStagingTable(String table) {
    return table.startsWith(PREFIX);
  }

  /** Derives the area for one launch of a job that is planned once and launched many times. */
  public StagingArea forLaunch(String launch) {
    return new StagingArea(day, id ^ hash(launch));
  }

  /**
   * Returns the name of the staging table for a target. The target's letter case does not matter.
   */
  public String tableFor(String target) {
    String folded = Names.fold(target);
    String readable = folded.replaceAll("[^a-z0-9_]", "");
    if (readable.equals(folded) && readable.length() <= MAX_READABLE_CHARS) {
      return prefix() + "_" + readable;
    }
    String start = readable.substring(0, Math.min(readable.length(), MAX_READABLE_CHARS));
    return prefix() + "_" + start + "_" + hex(hash(folded));
  }

  /** Returns a new, unique table name in this area. */
  String newScratchTable() {
    return prefix() + "x" + hex(hash(UUID.randomUUID().toString()));
  }

  /** Returns the prefix of all table names in this area. */
  String prefix() {
    return prefixOf(day) + "_" + hex(id);
  }

  /**
   * Returns a string that sorts after the tables of all earlier areas, and before those of areas
   * from this day on.
   */
  static String prefixOf(LocalDate day) {
    return PREFIX + day.format(DateTimeFormatter.BASIC_ISO_DATE);
  }

  private static long hash(String text) {
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
  }

  private static String hex(long value) {
    return HexFormat.of().toHexDigits(value);
  }
}
