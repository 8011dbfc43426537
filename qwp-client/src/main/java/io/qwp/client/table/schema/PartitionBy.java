package io.qwp.client.table.schema;

import java.util.Arrays;

/** The span of time that one partition of a table holds. */
public enum PartitionBy {
  HOUR,
  DAY,
  WEEK,
  MONTH,
  YEAR;

  /** Reads a name in any letter case. */
  public static PartitionBy parse(String text) {
    for (PartitionBy unit : values()) {
      if (unit.name().equalsIgnoreCase(text.strip())) {
        return unit;
      }
    }
    throw new IllegalArgumentException(
        "'" + text + "' is not a partition size: expected one of " + Arrays.toString(values()));
  }
}
