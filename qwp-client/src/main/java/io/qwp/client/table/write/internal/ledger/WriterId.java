package io.qwp.client.table.write.internal.ledger;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Identifies one attempt of one writer, in the ledger and in the log directory. The name encodes
 * when and where the attempt ran.
 *
 * @param startedMillis selects the ledger's partition, so that an update rewrites few rows
 */
public record WriterId(
    String name,
    long startedMillis,
    String job,
    String operator,
    int subtask,
    int parallelism,
    long restoredCheckpoint) {
  private static final Pattern NAME =
      Pattern.compile(
          "(\\d{1,15})_(\\p{Alnum}+)_(\\p{Alnum}+)_(\\d{1,9})of(\\d{1,9})_(\\d{1,18})_\\p{Alnum}+");
  private static final SecureRandom RANDOM = new SecureRandom();

  /** A name that no other attempt has. */
  public static WriterId create(
      String job, String operator, int subtask, int parallelism, long restoredCheckpoint) {
    return parse(
        String.join(
            "_",
            Long.toString(System.currentTimeMillis()),
            job,
            operator,
            subtask + "of" + parallelism,
            Long.toString(restoredCheckpoint),
            randomName()));
  }

  /** Parses a name. Names from version 1 have another form, with no time or place. */
  public static WriterId parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return unplaced(name, 0);
    }
    return new WriterId(
        name,
        Long.parseLong(parts.group(1)),
        parts.group(2),
        parts.group(3),
        Integer.parseInt(parts.group(4)),
        Integer.parseInt(parts.group(5)),
        Long.parseLong(parts.group(6)));
  }

  public static WriterId unplaced(String name, long startedMillis) {
    return new WriterId(name, startedMillis, "", "", 0, 1, 0);
  }

  public static String randomName() {
    return HexFormat.of().toHexDigits(RANDOM.nextLong());
  }

  /**
   * Whether the other attempt has ended and its uncommitted logs are unused. Valid once a
   * checkpoint with this attempt's logs has completed, since any later attempt starts from there or
   * after it.
   */
  public boolean replaces(WriterId other) {
    return !name.equals(other.name)
        && job.equals(other.job)
        && operator.equals(other.operator)
        && other.subtask % parallelism == subtask
        && other.restoredCheckpoint <= restoredCheckpoint;
  }

  @Override
  public String toString() {
    return name;
  }
}
