package io.qwp.flink.common;

import org.apache.flink.annotation.Internal;

/** The columns that the sink adds to a history table, and the values of the kind column. */
@Internal
public final class History {
  /** The designated timestamp, which orders the changes of each key. */
  public static final String TIME_COLUMN = "change_time";

  public static final String KIND_COLUMN = "change_kind";
  public static final String INSERT = "insert";
  public static final String UPDATE = "update";
  public static final String DELETE = "delete";

  private History() {}
}
