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
 * The names of one job's staging tables, such as {@code
 * _qwp_stage_20270102_9f3c0a7be1d24c55_trades}. An area's rows reach each target at most once, so
 * every run of a job needs an area of its own.
 *
 * @param day when the job was planned, in UTC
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

  /** The area for one launch of a job that is planned once and launched many times. */
  public StagingArea forLaunch(String launch) {
    return new StagingArea(day, id ^ hash(launch));
  }

  /** The staging table for a target, which is named in any letter case. */
  public String tableFor(String target) {
    String folded = Names.fold(target);
    String readable = folded.replaceAll("[^a-z0-9_]", "");
    if (readable.equals(folded) && readable.length() <= MAX_READABLE_CHARS) {
      return prefix() + "_" + readable;
    }
    String start = readable.substring(0, Math.min(readable.length(), MAX_READABLE_CHARS));
    return prefix() + "_" + start + "_" + hex(hash(folded));
  }

  /** A name that no table has had before. */
  String newScratchTable() {
    return prefix() + "x" + hex(hash(UUID.randomUUID().toString()));
  }

  /** What the names of all its tables start with. */
  String prefix() {
    return prefixOf(day) + "_" + hex(id);
  }

  /** Sorts before the tables of areas from that day on, and after those of earlier ones. */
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
